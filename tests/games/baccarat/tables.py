from tablemgr.audit import audit
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.training.rig.staff import SUPERVISOR

EVERY_SIDE_BET = {
    "player-pair": 11,
    "banker-pair": 11,
    "banker-six": [12, 20],
    "banker-seven": 40,
    "player-eight": 25,
}
BANKER_WINS, PLAYER_WINS, TIE = "4h 9c 3d Kc", "9h 4c Kd 3c", "7h 7c Kd Qc"


def bet(table, seat, **amounts):
    """In major units, by spot."""
    for spot, amount in amounts.items():
        table.answer("bet", seat=seat, spot=spot.replace("_", "-"), amount=amount * 100)


def faces(view):
    return {hand.name: " ".join(one.card or "?" for one in hand.cards) for hand in view.hands}


def beads(table):
    return "".join(cell.letter for cell in table.view.scoreboard.beads.cells)


def calls(table):
    return [call.text for call in table.view.calls]


def offered(menu, label):
    [action] = (one for panel in menu.panels for one in panel.actions if one.label == label)
    return action


def report(table, name):
    return run_report(name, [table.journal], Query(span="all"))


def count(table, kind, tray):
    """In major units."""
    return table.send("count", approver=SUPERVISOR, count=kind, chips={100: tray})


def assert_clean(table):
    assert audit(table.journal).findings == []
