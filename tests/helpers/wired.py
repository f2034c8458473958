"""For tests of tables with their devices running."""

from contextlib import closing, contextmanager

from hw_sim.codes import CODE_MAP_CSV
from tablemgr.journal.reader import Journal
from tablemgr.service.running import run_table
from tablemgr.service.settings import read_settings
from tablemgr.training.rig.full_table import TrainingTable, training_settings
from tablemgr.training.rig.staff import SUPERVISOR
from tablemgr.web.table.server import serving, table_app


def table_folder(folder, devices, game="quick-seven"):
    """A training table whose table.toml has this text in place of the usual [shoe]."""
    training_settings(folder, game, "T1")
    path = folder / "table.toml"
    top, rest = path.read_text().split("\n[shoe]\n")
    rest = rest[rest.index("\n[house]") :].replace("port = 8000", "port = 0")
    path.write_text(f"{top}\n{devices}\n{rest}")
    (folder / "codes.csv").write_text(CODE_MAP_CSV)
    return folder


@contextmanager
def served(folder, shoe=None):
    """Run as `tablemgr serve` runs it: with the devices that table.toml names."""
    with run_table(folder, read_settings(folder), detectors=False) as table:
        rig = TrainingTable(table, shoe, table_app(table))
        with serving(rig.app) as rig.url, closing(rig):
            yield rig


def wait_for_device(rig, name, up=True):
    assert rig.wait_for(lambda view: (name, up) in ((one.name, one.up) for one in view.devices))


def opened(rig, bets):
    """A Quick Seven table, ready to deal."""
    for one in rig.table.settings.inputs:
        wait_for_device(rig, one.name)
    rig.send("count", count="opener", chips={2500: 400}, box="1", approver=SUPERVISOR)
    rig.answer("shuffle")
    while rig.view.prompt.kind == "burn":
        rig.draw("Kc")
    for seat, amount in bets.items():
        rig.answer("bet", seat=seat, amount=amount)
    return rig


def entries(rig, *kinds):
    with Journal(rig.table.folder) as journal:
        return [entry for entry in journal.entries() if isinstance(entry.data, kinds)]
