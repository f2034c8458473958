"""The floor's packet, with checkpoints in its database."""

from tablemgr.training.rig.staff import AUDITOR


def test_the_packet_and_the_sign_off_lead_to_each_other(floor):
    box = floor.box("T1").open().play(2)
    box.robot.crew.tray -= 5_000
    box.robot.crew.finish_paperwork()
    chips = box.robot.crew._stacked(box.robot.crew.tray)
    box.send("count", approver="21", count="closer", chips=chips)
    box.sync()
    [panel] = floor.get("/menus/sign-off", AUDITOR)["panels"]
    page = floor.request("GET", panel["links"][0]["href"], AUDITOR).text
    assert page.index("The tray was 50 short") < page.index("No findings") < page.index("Opener")
    assert 'href="/sign-off">Go to the sign-off' in page
    [audited] = floor.report("packet", "audit")
    assert (audited["rounds"], audited["start"] != "The first entry") == (2, True)
