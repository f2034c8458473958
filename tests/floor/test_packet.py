"""The floor's packet, with checkpoints in its database."""

from tablemgr.training.rig.staff import AUDITOR, SUPERVISOR
from tests.floor.restoring import backed_up, restored
from tests.helpers.pit_work import chips


def test_the_packet_and_the_sign_off_lead_to_each_other(floor):
    box = floor.box("T1").open()
    box.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_950))
    box.sync()
    [panel] = floor.get("/menus/sign-off", AUDITOR)["panels"]
    page = floor.request("GET", panel["links"][0]["href"], AUDITOR).text
    assert page.index("The tray was 50 short") < page.index("No findings") < page.index("Opener")
    assert 'href="/sign-off">Go to the sign-off' in page
    [audited] = floor.report("packet", "audit")
    assert audited["start"] != "The first entry"


def test_a_restore_is_no_alteration_and_its_lost_branch_is_audited(floor):
    box = floor.box("T1").open().play(1).sync()
    backup = backed_up(floor, box)
    for lost in (1, 2):
        box.play(1).sync()
        floor.report("packet", "audit")
        box.stop()
        box = restored(floor, backup).open().sync()
        verdicts = [one["verdict"] for one in floor.report("packet", "audit")]
        assert verdicts == ["No findings"] * (lost + 1)
    [head] = floor.get("/reports/master")["heads"]
    assert (head["restored"], head.get("problem")) == (True, None)
