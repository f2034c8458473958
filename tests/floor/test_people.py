"""Staff and players are kept once, on the floor, and the tables work from their copies."""

import os

import pytest

from tablemgr.floor.people import imports, players, staff
from tablemgr.pit.roles import Person
from tablemgr.refusal import BadInput, Refusal
from tablemgr.staff.copies import CONTACT_FILE
from tablemgr.staff.sign_in import TRIES
from tablemgr.table.commands.players import Identify, Sit
from tablemgr.training.rig.staff import CASHIER, DEALER, MANAGER, PIN, STAFF, SUPERVISOR


def test_staff_changes_reach_every_table(floor):
    boxes = floor.box("T1"), floor.box("T2")
    floor.command("add-staff", staff="101", staff_name="Day dealer", role="dealer", pin="2468")
    floor.command("change-staff", staff="101", badge="B-000101")
    tokens = [box.sync().table.staff.credentials.sign_in("101", "2468")[0] for box in boxes]
    assert boxes[1].table.staff.credentials.check_badge("B-000101").name == "Day dealer"
    floor.command("change-staff", staff="101", enabled=False)
    for box, token in zip(boxes, tokens, strict=True):
        assert box.table.staff.credentials.signed_in(token)
        assert box.sync().table.staff.credentials.signed_in(token) is None
    boxes[0].sync()
    shipped = b"".join(body for _, body, _ in floor.rows("T1"))
    assert b'"disabled"' in shipped and b"argon2" not in shipped


def test_a_table_that_is_cut_off_works_from_its_copy_and_then_yields_to_the_floor(floor):
    box, stand_in = floor.box("T1").sync(), Person("99", "Stand-in", "dealer")
    with pytest.raises(Refusal, match="managed on the floor"):
        box.table.staff.roster.add(stand_in, PIN, MANAGER)
    box.stop()
    os.utime(box.folder / CONTACT_FILE, (0, 0))
    box.start()
    assert box.table.staff.credentials.check_pin(DEALER, PIN) == STAFF[DEALER]
    box.table.staff.roster.add(stand_in, PIN, MANAGER)
    assert box.table.staff.credentials.check_pin("99", PIN) == stand_in
    with pytest.raises(Refusal, match="wrong"):
        box.sync().table.staff.credentials.check_pin("99", PIN)


def test_a_players_card_brings_their_name_at_any_table(floor, monkeypatch):
    monkeypatch.setattr(players, "PAGE", 2)
    box, listed = floor.box("T1").open(), floor.scratch / "players.csv"
    listed.write_text("name,card\n" + "".join(f"Guest {n},p{n}\n" for n in range(5)))
    assert floor.cli("players", listed).exit_code == 0
    floor.command("set-player", CASHIER, player="P3", player_name="Renamed")
    floor.command("set-player", CASHIER, player="P2", player_name="")
    box.sync()
    commands = [Sit(id=f"s{n}", seat=n, player=f"p{n}") for n in (2, 3)]
    commands += [Sit(id="s4", seat=4), Identify(id="i4", seat=4, player="P4")]
    receipts = [box.table.submit(command, STAFF[DEALER]) for command in commands]
    floor.command("set-player", CASHIER, player="P3", player_name="Renamed again")
    assert box.sync().table.submit(commands[1], STAFF[DEALER]) == receipts[1]
    assert floor.tiles()["T1"]["seats"][:4] == [None, "P2", "Renamed", "Guest 4"]
    listed.write_text("card,name\nP7,Guest 7\nP 8,Guest 8\n")
    assert "line 3: A card number" in floor.cli("players", listed).stderr
    assert [one["title"] for one in floor.get("/menus/players?find=guest")["panels"][1:]] == [
        f"Guest {n}" for n in (4, 1, 0)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "card,name\n007,Zoë Ng\n",
        "Players;;\r\n\r\nName;Tier;CARD\r\nZoë Ng;1,5;007\r\n;;\r\n",
        'card\tname\t\n007\t"Zoë\xa0Ng"\ncard\tname\t\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_list_of_players_is_read_as_a_spreadsheet_saves_it(tmp_path, text, encoding):
    (tmp_path / "players.csv").write_bytes(text.encode(encoding))
    (player,) = imports.read_players(tmp_path / "players.csv").items
    assert (player.card, player.name) == ("007", "Zoë Ng")


def test_marks_that_nobody_can_see_do_not_stop_an_import(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(
        "card,id,name,role,limit\n"
        "\u200b007,11\u200e,\u202bחיה כהן\u202c,dealer,\u202d500\u202c\n"
        "008,12,Hasan\u200czadeh Wil\xadson,dealer,\n",
        "utf-8",
    )
    listed = [(one.card, one.name, one.credit_limit) for one in imports.read_players(path).items]
    assert listed == [("007", "חיה כהן", 50_000), ("008", "Hasan zadeh Wilson", None)]
    assert imports.read_staff(path).items[0].person == Person("11", "חיה כהן", "dealer")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("007,Zoe", "no line with the headings"),
        ("card,name\n007,Ng, Zoe", "line 2: has 3 cells"),
        ("card,name\n007,", "line 2: card 007 has no name"),
        ("card,name\n1010.0,Zoe", "line 2: a spreadsheet has made a number"),
        ("card,name\np1,Zoe\nP1,Al", "line 3: card P1 has another name"),
        ("card,name,limit\np1,Zoe,lots", "line 2: 'lots' is not an amount"),
        ("card,name,limit\np1,Zoe,-5", "line 2: a credit limit cannot be below 0"),
        ("card,name,excluded\np1,Zoe,perhaps", "line 2: excluded is yes or no"),
        ("card,name,Name\np1,Zoe,Ng", "line 1: has two columns headed name"),
    ],
)
def test_a_doubtful_list_of_players_is_refused_by_its_line(tmp_path, text, said):
    (tmp_path / "players.csv").write_text(text)
    with pytest.raises(BadInput, match=said):
        imports.read_players(tmp_path / "players.csv")


def test_wrong_pins_lock_someone_out_until_the_console_resets_them(floor):
    def sign_in(pin):
        return floor.api("POST", "/session", None, {"staff": MANAGER, "pin": pin})

    for _ in range(TRIES):
        with pytest.raises(Refusal, match="is wrong"):
            sign_in("0000")
    with pytest.raises(Refusal, match="Too many wrong PINs"):
        sign_in(PIN)
    floor.cli("reset", MANAGER, "--ask-pin", input="97531\n97531\n")
    with pytest.raises(Refusal, match="Sign in first"):
        floor.get("/session")
    floor.tokens[MANAGER] = sign_in("97531")["token"]
    with pytest.raises(Refusal, match="last manager"):
        floor.command("change-staff", staff=MANAGER, role="dealer")
    assert len(floor.get("/menus/log?find=wrong")["panels"][0]["lines"]) == TRIES


def test_a_badge_has_one_holder_and_guesses_turn_badges_off_for_every_worker(floor):
    floor.command("change-staff", staff=SUPERVISOR, badge="BADGE-01")
    with pytest.raises(Refusal, match="someone else's"):
        floor.command("change-staff", staff=MANAGER, badge="BADGE-01")
    assert staff.credentials_check(floor.database).check_badge("BADGE-01") == STAFF[SUPERVISOR]
    for number in range(TRIES):
        with pytest.raises(Refusal, match="not known"):
            staff.credentials_check(floor.database).check_badge(f"GUESS-{number}")
    with pytest.raises(Refusal, match="use an id and a PIN"):
        staff.credentials_check(floor.database).check_badge("BADGE-01")


def test_the_waiting_list_keeps_its_order_and_shows_free_stud_seats(floor):
    stud = floor.box("T1", "stud").open()
    stud.send("sit", seat=1, stack=20_000)
    for box in (stud, floor.box("T2").open(), floor.box("S1", "stud", training=True).open()):
        box.sync()
    floor.command("set-player", player="P1", player_name="Guest One")
    for key, who in (("a", "p1"), ("b", "Red jacket"), ("b", "Red jacket")):  # The last, a retry.
        floor.command("join-waiting", SUPERVISOR, id=key, who=who)
    with pytest.raises(Refusal, match="Another command had this id"):
        floor.command("join-waiting", SUPERVISOR, id="b", who="Someone else")
    waiting = floor.get("/board")["waiting"]
    assert waiting["has_poker"]
    assert waiting["free"] == {"T1": len(stud.rig.state.game.seats) - 1}
    assert [one["name"] for one in waiting["people"]] == ["Guest One", "Red jacket"]
    floor.press(waiting["people"][0]["actions"][0], SUPERVISOR)
    assert [one["name"] for one in floor.get("/board")["waiting"]["people"]] == ["Red jacket"]


def test_a_floor_with_no_poker_table_has_no_use_for_a_waiting_list(floor):
    floor.box("T1").open().sync()
    assert not floor.get("/board")["waiting"]["has_poker"]
    floor.box("T2", "stud").sync()
    assert floor.get("/board")["waiting"]["has_poker"]
