"""What shoes and scanners in the field send, through a pty and the production reader."""

import contextlib

import pytest

from drivers.shoe.protocols import make_codec
from drivers.shoe.reader import ShoeReader
from hw_sim.cables import PtyCable
from tests.drivers.listener import PATIENCE_S, Listener, running
from tests.drivers.test_protocols import ACK, MAP, frame, packet, words


@contextlib.contextmanager
def plugged(protocol):
    table, codec = Listener(), make_codec(protocol, MAP)
    with contextlib.closing(PtyCable()) as cable:
        reader = ShoeReader(cable.port, codec, table.on_reports, table.on_link, silence_s=0.05)

        def send(data):
            cable.write(data)
            assert reader.wait_until_read(cable.bytes_sent, PATIENCE_S)
            return [table.heard.get() for _ in range(table.heard.qsize())]

        with running(reader):
            assert table.link()[0]
            yield cable, send


def numbered(*messages):
    return b"".join(frame(n % 9 + 1, *message) for n, message in enumerate(messages))


def test_an_ssi_status_with_undocumented_bits():
    with plugged("ssi") as (cable, send):
        assert words(send(packet(b"4130", 0x20))) == "Kd"
        assert cable.read(PATIENCE_S) == ACK


@pytest.mark.parametrize("raw", [b"4130", b"4130\r\n", b"]C04130\r\n"])
def test_ssi_raw_data_names_the_setting_and_gets_no_nak(raw):
    with plugged("ssi") as (cable, send):
        [doubt] = send(raw)
        assert cable.read(0) == b""
    assert words([doubt]) == "?Kd"
    assert "Decode Data Packet Format to Send Packeted Decode Data" in doubt.detail


def test_a_line_scanner_with_no_suffix_names_the_setting():
    with plugged("line") as (_, send):
        [doubt] = send(b"4130")
    assert "set its suffix to Enter" in doubt.detail


def test_angel_eye_presets_are_a_notice():
    with plugged("angel-eye") as (_, send):
        assert words(send(numbered(("M", *b"000150"), ("D", 0x81, 0x91)))) == "notice Ad"


def test_angel_eye_gives_every_value_of_two_coups_with_a_card_carried_over():
    places = (0x81, 0x91, 0x82, 0x92)
    draws = [("D", place, 0x80) for place in places]
    overdraw = [("E", 0x82), ("d", 0xA0, 0x80), ("e", 0x82)]
    diamonds = [("I", place, 0x91 + n) for n, place in enumerate(places)]
    clubs = [("I", place, 0xA1 + n) for n, place in enumerate(places)]
    first = [*draws, *overdraw, *diamonds, ("G", 0xC0)]
    with plugged("angel-eye") as (_, send):
        reports = send(numbered(*first, ("R", 0x81, 0x80), *draws[1:], *clubs, ("G", 0xC0)))
    drawn = []
    for report in reports:
        if report.kind == "unread":
            drawn.append(None)
        elif report.late:
            drawn[-1 - report.unread_after] = report.card
    assert drawn == ["Ad", "2d", "3d", "4d", "Ac", "2c", "3c", "4c"]
    assert "doubt" not in {report.kind for report in reports}
