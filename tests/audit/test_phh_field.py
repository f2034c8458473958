"""Hand histories as others write them: raked, with odd antes, partly shown, or partly broken."""

import json
import random
import warnings
from functools import partial

import pokerkit
import pytest
from click.testing import CliRunner

from tablemgr.audit.games.stud.phh import Rake, audit_histories, split
from tablemgr.cli import main
from tablemgr.refusal import BadInput
from tests.helpers.reference import reference

# p2 takes a pot of 11, and gets back a bet of 4 that nobody called.
WON_UNSEEN = ["d dh p1 3d4h2c", "d dh p2 AcAdAs", "d dh p3 3h4s6c", "p1 pb", "p2 cbr 4", "p3 f"]
WON_UNSEEN += ["p1 cc", "d dh p1 7d", "d dh p2 Kh", "p2 cbr 4", "p1 f"]


def hand(actions=WON_UNSEEN, players=3, **fields):
    usual = {"variant": "'F7S'", "antes": [1] * players, "bring_in": 2, "small_bet": 4}
    usual |= {"big_bet": 8, "starting_stacks": [100] * players, "actions": actions}
    return "".join(f"{key} = {value}\n" for key, value in (usual | fields).items())


def checked_down(first, second, *showing):
    """Two hands of seven cards, for a pot of 6. p1 brings it in, and p2 leads after that."""
    actions = [f"d dh p1 {first[:6]}", f"d dh p2 {second[:6]}", "p1 pb", "p2 cc"]
    for at in range(6, 14, 2):
        actions += [f"d dh p1 {first[at : at + 2]}", f"d dh p2 {second[at : at + 2]}"]
        actions += ["p2 cc", "p1 cc"]
    return [*actions, *showing]


@pytest.fixture
def audit(tmp_path):
    def audited(text, name="hand.phh", **options):
        (tmp_path / name).write_text(text)
        return audit_histories(tmp_path / name, **options)

    return audited


def run(*words):
    return CliRunner().invoke(main, ["audit", *map(str, words)], catch_exceptions=False)


def test_the_reference_cases():
    raked, ante, shown = (
        run(reference(f"cases/phh/{name}"))
        for name in ("raked.phh", "table-ante.phh", "partial-show.phhs")
    )
    assert (raked.exit_code, ante.exit_code, shown.exit_code) == (0, 0, 1)
    assert "1 of the pot of 11 went to nobody, and may be rake" in raked.output
    assert "2 hands: 2 findings" in shown.output and "hand 1" not in shown.output


@pytest.mark.parametrize(
    "fields",
    [
        {"finishing_stacks": [95, 105, 99]},
        {"winnings": [0, 10, 0]},
        {"winnings": [0, 14, 0], "finishing_stacks": [95, 105, 99]},
        {"winnings": [0, 10, 0], "finishing_stacks": "[95, inf, 99]"},
    ],
)
def test_a_shortfall_that_may_be_rake_is_a_note(audit, fields):
    verdict = audit(hand(**fields))
    assert verdict.ok
    assert verdict.notes[0].startswith("Hand 1: 1 of the pot of 11 went to nobody")


@pytest.mark.parametrize(
    ("fields", "seats"),
    [
        ({"finishing_stacks": [105, 95, 99]}, [1, 2]),
        ({"finishing_stacks": [96, 104, 99]}, [1, 2]),
        ({"finishing_stacks": [94, 106, 99]}, [1]),
        ({"finishing_stacks": [95, 100, 99]}, [2]),
        ({"finishing_stacks": [95, 107, 99]}, [2]),
        ({"winnings": [10, 0, 0]}, [1, 2]),
        ({"winnings": [0, 9, 0], "finishing_stacks": [95, 105, 99]}, [2, 2]),
        ({"finishing_stacks": [95, 105, 99], "_rules": "{rake_basis_points = 0}"}, [2]),
    ],
    ids=["pot", "part", "loser", "half", "extra", "winnings", "disagree", "known rake"],
)
def test_what_no_rake_explains_is_a_finding(audit, fields, seats):
    assert [finding.seat for finding in audit(hand(**fields)).findings] == seats


def test_rake_falls_evenly_on_a_split_pot(audit):
    tie = checked_down("AcKd2c3d5h7cQd", "AdKh2d3h5s7sQh")
    split_pot = partial(hand, tie, 2, antes=[20, 20])
    assert audit(split_pot(finishing_stacks=[98, 98])).ok
    assert audit(split_pot(finishing_stacks=[98, 99])).ok
    assert [one.seat for one in audit(split_pot(finishing_stacks=[100, 96])).findings] == [2]


@pytest.mark.parametrize(
    ("stack", "options", "said"),
    [
        (105, "--rake 10", "no findings"),
        (105.45, "--rake 5%", "no findings"),
        (105, "--rake 5", "no findings"),
        (105.5, "--rake 10 --rake-cap 0.50", "no findings"),
        (104, "--rake 10", "hand 1: The rake is wrong: owed 1, recorded 2"),
        (106, "--rake 10", "The rake is wrong: owed 1, recorded 0"),
        (105, "--rake 0", "The rake is wrong: owed 0, recorded 1"),
        (107, "--rake 10", "wrong, even allowing for rake: owed 106, recorded 107"),
        (105, "--rake five", "--rake is a percentage"),
        (105, "--rake 101", "--rake is a percentage"),
        (105, "--rake-cap 3", "goes with --rake"),
    ],
)
def test_the_houses_rake_is_checked(tmp_path, stack, options, said):
    (tmp_path / "hand.phh").write_text(hand(finishing_stacks=[95, stack, 99]))
    result = run(tmp_path / "hand.phh", *options.split())
    assert said in result.output and "may be rake" not in result.output
    assert (result.exit_code == 0) == (said == "no findings")


def test_a_hand_that_ends_on_third_street_may_go_unraked(audit):
    verdict = audit(hand([*WON_UNSEEN[:6], "p1 f"], winnings=[0, 7, 0]), rake=Rake(2000))
    assert (verdict.ok, verdict.notes) == (
        True,
        ["Hand 1 ended on third street, and was not raked"],
    )


def played_by_pokerkit(rng):
    players = rng.randint(2, 5)
    antes = rng.choice([[3] * players, [0] * (players - 1) + [9], range(1, players + 1)])
    automations = tuple(set(pokerkit.Automation) - {pokerkit.Automation.HOLE_DEALING})
    trimmed = rng.random() < 0.5 and len(set(antes)) == 1
    game = pokerkit.FixedLimitSevenCardStud(automations, trimmed, list(antes), 2, 4, 8)
    # A short stack is all in for its ante.
    stacks = [rng.choice([min(ante, 2) or 200, 200]) for ante in antes[2:]]
    state = game([200, 200, *stacks], players)
    cards = rng.sample(list(pokerkit.Deck.STANDARD), 52)
    while state.status:
        if state.can_deal_hole():
            state.deal_hole(next(card for card in cards if card in state.deck_cards))
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif rng.random() < 0.2 and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to()
        elif rng.random() < 0.3 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    fields = {"finishing_stacks": state.stacks, "ante_trimming_status": trimmed}
    text = pokerkit.HandHistory.from_game_state(game, state, **fields).dumps()
    return f"{text}\n_rules = {{board_tie = 'position'}}"


def test_antes_are_shared_out_as_pokerkit_does_it(audit):
    rng = random.Random(5)
    random.seed(5)  # PokerKit's burns.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        hands = [played_by_pokerkit(rng) for _ in range(60)]
    verdict = audit("".join(f"[{n}]\n{text}\n" for n, text in enumerate(hands, 1)), "all.phhs")
    assert (verdict.rounds, verdict.findings, verdict.notes) == (60, [], [])


@pytest.mark.parametrize(("trimmed", "stacks"), [("false", [95, 11, 95]), ("true", [103, 3, 95])])
def test_a_player_who_is_short_of_the_ante(audit, trimmed, stacks):
    """p2 wins with 1 of the 5. Untrimmed, that takes every ante."""
    actions = [*WON_UNSEEN[:4], "p3 f"]
    for first, second in zip(("7d", "9c", "Jh", "Qs"), ("Kh", "8c", "8d", "5s"), strict=True):
        actions += [f"d dh p1 {first}", f"d dh p2 {second}"]
    fields = {"antes": [5] * 3, "starting_stacks": [100, 1, 100], "finishing_stacks": stacks}
    verdict = audit(hand(actions, ante_trimming_status=trimmed, **fields))
    assert (verdict.findings, verdict.notes) == ([], [])


def test_a_trimmed_ante_that_nobody_matched_comes_back(audit):
    fields = {
        "antes": [0, 0, 6],
        "ante_trimming_status": "true",
        "finishing_stacks": [96, 104, 100],
    }
    assert audit(hand(**fields)).ok


LOW, ACES = "2c7d9hJs", "AsAh8c8d"


@pytest.mark.parametrize(
    ("dealt", "shown", "p1_wins"),
    [
        (f"????{LOW}??", f"????{LOW}??", False),
        (f"????{LOW}??", "??????????????", False),
        (f"????{LOW}??", f"Jd??{LOW}??", False),
        (f"????{LOW}??", f"JdJc{LOW}??", True),
        (f"JdJc{LOW}3s", f"????{LOW}??", False),
        (f"JdJc{LOW}3s", "-", True),
    ],
)
def test_a_partly_shown_hand_plays_only_what_it_shows(audit, dealt, shown, p1_wins):
    actions = checked_down(dealt, f"4c5d{ACES}6s", "p2 sm -", f"p1 sm {shown}")
    right, wrong = ([103, 97], [97, 103]) if p1_wins else ([97, 103], [103, 97])
    assert audit(hand(actions, 2, finishing_stacks=right)).ok
    assert len(audit(hand(actions, 2, finishing_stacks=wrong)).findings) == 2


def test_a_hand_may_be_shown_in_two_steps_but_someone_must_show_one(audit):
    hidden = (f"????{LOW}??", f"????{ACES}??", f"p2 sm ????{ACES}??", f"p1 sm ????{LOW}??")
    in_steps = checked_down(*hidden, f"p2 sm 4c5d{ACES}6s")
    assert audit(hand(in_steps, 2, finishing_stacks=[97, 103])).ok
    with pytest.raises(BadInput, match="cannot be checked: nobody showed enough"):
        audit(hand(checked_down(*hidden), 2, finishing_stacks=[97, 103]))


RIGHT, MISPAID = hand(finishing_stacks=[95, 106, 99]), hand(finishing_stacks=[106, 95, 99])


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (hand(variant="'NT'"), "hand 2: variant is NT"),
        (hand(["p1 sd"]), "hand 2: action 1 (p1 sd) is not an action"),
        (hand(["d dh p1 ??????", *WON_UNSEEN[1:]]), "cannot be checked"),
        ("antes = [1, 1\nbring_in = 2\n", "hand 2: is not valid TOML: Unclosed array (at line 12,"),
        ('note = """never closed\n', "hand 2: is not valid TOML"),
        ("antes = 1\nAntes = 2\n", "hand 2: Antes is given twice"),
        ("", "hand 2: variant is missing"),
        (f"note = '{'x' * split.MAX_HAND_CHARS}'\n", "hand 2: is longer than 256 KiB"),
    ],
    ids=["variant", "action", "unknown", "syntax", "string", "twice", "empty", "long"],
)
def test_one_hand_blocks_no_other(tmp_path, bad, why):
    path = tmp_path / "hands.phhs"
    for last, status, findings in ((MISPAID, 1, 2), (RIGHT, 2, 0)):
        path.write_text(f"[1]\n{RIGHT}[2]\n{bad}[3]\n{last}")
        result, document = run(path), json.loads(run(path, "--json").stdout)
        assert (result.exit_code, document["ok"], document["rounds"]) == (status, False, 2)
        assert [finding["round"] for finding in document["findings"]] == [3] * findings
        assert "and 1 not checked" in result.stdout and why in result.stdout


def test_one_file_of_a_folder_blocks_no_other(tmp_path):
    for name, text in {"1.phh": "variant = ", "2.phh": MISPAID}.items():
        (tmp_path / name).write_text(text)
    result = run(tmp_path)
    assert result.exit_code == 1
    assert "Not checked: is not valid TOML" in result.stdout and "2 findings" in result.stdout


def test_headings_as_toml_allows_them(audit):
    note = 'note = """\n[2]\n"""\n'
    text = f'[1] # First\n{RIGHT}{note}[1._rules]\nchip = 100\n  [ "7" ]\n{MISPAID}[1]\n{RIGHT}'
    verdict = audit(text, "hands.phhs")
    assert (verdict.rounds, {finding.round for finding in verdict.findings}) == (2, {7})
    assert verdict.unchecked == ["hand 1: its heading is used twice"]
    assert audit(f"{RIGHT}[_rules]\nchip = 100\n").rounds == 1
    assert [one.round for one in audit(f"{RIGHT}[2]\n{MISPAID}", "two.phhs").findings] == [2, 2]


def test_too_many_hands_are_refused_before_any_is_parsed(audit, monkeypatch):
    monkeypatch.delattr(split, "parse_toml")
    with pytest.raises(BadInput, match="holds more than 200,000 hands"):
        audit("".join(f"[{n}]\n" for n in range(split.MAX_HANDS + 1)), "hands.phhs")
