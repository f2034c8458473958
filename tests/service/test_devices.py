"""Card readers in a running table: they heal, and nothing is acknowledged before it is stored."""

import pytest

from drivers.shoe.ssi import ACK
from hw_sim.cables import PtyCable
from hw_sim.encoders import Ssi
from hw_sim.shoe import SimShoe
from tablemgr.journal.entries import lifecycle, play
from tablemgr.training.rig.staff import DEALER, SUPERVISOR
from tests.drivers.test_protocols import frame
from tests.helpers.wired import entries, opened, served, table_folder, wait_for_device


def on_felt(rig):
    return [dealt.card for dealt in rig.state.round.script.cards]


@pytest.mark.parametrize("tcp", [None, 0], ids=["pty", "socket"])
def test_a_shoe_that_is_absent_or_unplugged_heals(tmp_path, tcp):
    with SimShoe(tcp=tcp) as shoe:
        shoe.unplug()
        with served(table_folder(tmp_path / "t", f'[shoe]\nport = "{shoe.port}"'), shoe) as rig:
            rig.wait_for_shoe(up=False)
            assert not rig.client(DEALER).request("GET", "/health")["ok"]
            shoe.plug()
            rig.wait_for_shoe()
            opened(rig, {1: 1000}).draw("7s")
            shoe.unplug()
            rig.wait_for_shoe(up=False)
            assert rig.view.prompt.cause == "check"
            shoe.plug()
            rig.wait_for_shoe()
            rig.press(rig.view.prompt.actions[0])
            rig.draw("5h")
            assert on_felt(rig) == ["7s", "5h"]
            assert rig.client(DEALER).request("GET", "/health")["ok"]
            links = [entry.data.up for entry in entries(rig, lifecycle.DeviceChanged)]
            assert links == [False, True, False, True]


def test_a_wedge_scanner_can_be_the_only_source_of_cards(tmp_path, sim_scanner):
    wedge = f"""[[input]]
        name = "card scanner"
        kind = "scanner"
        device = "{sim_scanner.device}"
        reads = "cards"
        code_map = "codes.csv"
    """
    with served(table_folder(tmp_path / "t", wedge)) as rig:
        wait_for_device(rig, "card scanner")
        rig.send("count", count="opener", chips={}, box="1", approver=SUPERVISOR)
        rig.answer("shuffle")
        rig.answer("bet", seat=1, amount=1000)
        for card in ("Kc", "7s", "5h"):
            sim_scanner.scan_card(card)
        assert rig.wait_for(lambda view: view.prompt.kind == "choice")
        assert on_felt(rig) == ["7s", "5h"]
        assert [device.name for device in rig.view.devices] == ["card scanner"]
        sim_scanner.unplug()
        assert rig.wait_for(lambda view: view.prompt.cause == "check")


def test_ssi_is_acknowledged_only_after_the_commit(tmp_path):
    cable = PtyCable(tmp_path / "port")
    shoe = f'[shoe]\nport = "{cable.port}"\nprotocol = "ssi"\ncode_map = "codes.csv"'
    with served(table_folder(tmp_path / "t", shoe)) as rig:
        rig.wait_for_shoe()
        writer = rig.table.writer
        writer.read(lambda store: store.journal.db.execute("PRAGMA query_only = ON"))
        cable.write(Ssi().card("7s")[0])
        assert rig.wait_for(lambda view: view.prompt.cause == "storage")
        writer.read(lambda _: None)  # Another try at writing has failed, too.
        assert (cable.read(0), entries(rig, play.CardRead)) == (b"", [])
        writer.read(lambda store: store.journal.db.execute("PRAGMA query_only = OFF"))
        assert cable.read(30) == ACK
        assert [entry.data.card for entry in entries(rig, play.CardRead)] == ["7s"]
    cable.close()


@pytest.mark.parametrize(
    ("answer", "felt"), [("No card", ["7s", "5h"]), ("One card", ["7s", None])]
)
def test_a_card_right_behind_a_doubt_is_held_and_keeps_its_place(tmp_path, answer, felt):
    with SimShoe() as shoe:
        folder = table_folder(tmp_path / "t", f'[shoe]\nport = "{shoe.port}"')
        with served(folder, shoe) as rig:
            rig.wait_for_shoe()
            opened(rig, {1: 1000}).draw("7s")
            shoe.inject("power-cycle")
            shoe.draw("9d")
            rig.draw("5h")
            prompt = rig.view.prompt
            assert (prompt.cause, rig.view.held) == ("doubt", 1)
            rig.press(next(action for action in prompt.actions if action.label == answer))
            assert (on_felt(rig), rig.view.held) == (felt, felt.count(None))


def test_a_late_value_is_never_given_to_a_later_unread_card(tmp_path):
    cable = PtyCable(tmp_path / "port")
    shoe = f'[shoe]\nport = "{cable.port}"\nprotocol = "angel-eye"'
    with served(table_folder(tmp_path / "t", shoe)) as rig:
        rig.wait_for_shoe()
        rig.send("count", count="opener", chips={}, box="1", approver=SUPERVISOR)
        rig.answer("shuffle")
        rig.answer("bet", seat=1, amount=1000)
        draws = frame(1, "D", 0xA1, 0x91) + frame(2, "D", 0x81, 0x80) + frame(3, "D", 0x91, 0x80)
        cable.write(draws + frame(4, "I", 0x81, 0xAC) + frame(5, "I", 0x91, 0x92))
        assert rig.table.devices.shoe.wait_until_read(cable.bytes_sent, 30)
        assert [entry.data.new for entry in entries(rig, play.CardReplaced)] == ["2d"]
    cable.close()
