"""The first release's tests are never edited, so they still import helpers by their old names."""

import sys
from importlib import import_module

MOVED = {
    "tablemgr.rehearsal.rig": "tablemgr.training.rig.staff",
    "tablemgr.rehearsal.robot": "tablemgr.training.robot.dealer",
    "tablemgr.rehearsal.training": "tablemgr.training.rig.full_table",
    "tests.floor.casino": "tests.helpers.casino",
}

sys.modules.update({old: import_module(new) for old, new in MOVED.items()})
