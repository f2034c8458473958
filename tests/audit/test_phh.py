import random
import re
import warnings
from contextlib import suppress

import pytest
from pokerkit import HandHistory

from tablemgr.audit.games.stud.phh import audit_histories
from tablemgr.audit.games.stud.phh.write import finished_hands, hand_history
from tablemgr.files import read_toml
from tablemgr.journal.entries import play as entries
from tablemgr.refusal import BadInput
from tests.audit.mischief import Mischief, stud_rules
from tests.audit.records import play
from tests.helpers.bare import RULES
from tests.helpers.reference import reference

THIRD = "d dh p1 AsKs2c, d dh p2 ????9d, p1 pb, p2 cbr 20"
DEALT_OUT = (
    "d dh p1 Ah, d dh p2 3d, d dh p1 4c, d dh p2 5h, d dh p1 8s, d dh p2 Jc, d dh p1 Tc, d dh p2 ??"
)


@pytest.fixture
def check(tmp_path):
    def audited(actions, preset=None, **fields):
        usual = {"variant": "'F7S'", "antes": [1, 1], "bring_in": 5, "small_bet": 20, "big_bet": 40}
        usual |= {"starting_stacks": [100, 100], "actions": actions.split(", ")}
        path = tmp_path / "hand.phh"
        path.write_text("".join(f"{key} = {value}\n" for key, value in (usual | fields).items()))
        return audit_histories(path, preset)

    return audited


def test_real_hands_are_clean_and_fail_with_one_chip_moved(tmp_path):
    paths = sorted(reference("data/phh").glob("*.phh"))
    assert len(paths) == 8
    for path in paths:
        assert (audit_histories(path).findings, audit_histories(path).rounds) == ([], 1)
        first, second, *rest = read_toml(path)["finishing_stacks"]
        stacks = f"finishing_stacks = {[first + 1, second - 1, *rest]}"
        (moved := tmp_path / path.name).write_text(
            re.sub("finishing_stacks.*", stacks, path.read_text())
        )
        found = [(one.seat, one.recorded - one.owed) for one in audit_histories(moved).findings]
        assert found == [(1, 100), (2, -100)]


@pytest.mark.parametrize(
    ("actions", "number", "why"),
    [
        ("d dh p1 AsKs2c, d dh p2 ????9d, p2 pb", 3, "It was p1's turn"),
        ("d dh p1 AsKs2c, d dh p2 ????9d, p1 f", 3, "must open"),
        ("d dh p1 AsKs2c, d dh p2 ????As", 2, "appears twice"),
        (f"{THIRD}, p1 cbr 50", 5, "no legal wager"),
        (f"{THIRD}, d dh p1 3c", 5, "It was p1's turn"),
        (f"{THIRD}, p1 cc, p2 cc", 6, "A card was due to p1"),
        (f"{THIRD}, p1 f, p2 cc", 6, "already over"),
        (f"{THIRD}, p1 sm -", 5, "It was p1's turn"),
    ],
)
def test_an_illegal_action_is_named(check, actions, number, why):
    [finding] = check(actions).findings
    assert (finding.round, finding.seq) == (1, number)
    assert f"Hand 1, action {number} (" in finding.why
    assert why in finding.why


def test_the_preset_sets_the_cap(check):
    actions = f"{THIRD}, p1 cbr 40, p2 cbr 60, p1 cbr 80, p2 cbr 100"
    assert check(actions, starting_stacks=[500, 500]).ok
    assert "capped" in check(actions, "classic", starting_stacks=[500, 500]).findings[0].why


def test_a_trimmed_raise_and_cards_shown_early(check):
    actions = f"{THIRD}, p1 cbr 30, p2 cc, p1 sm -, p2 sm 9c9h9d, {DEALT_OUT[:-2]}Qd"
    stacks = {"starting_stacks": "[inf, 31]", "finishing_stacks": "[inf, 62]"}
    assert check(actions, **stacks, winnings=[0, 62]).findings == []
    assert [one.seat for one in check(actions, **stacks, winnings=[62, 0]).findings] == [1, 2]


def test_heads_up_antes_are_reversed_and_amounts_may_have_cents(check):
    fields = {"antes": [0.5, 0], "finishing_stacks": [95, 105.0]}
    assert check(f"{THIRD}, # He thinks, p1 f # and folds", **fields).findings == []
    fields["finishing_stacks"] = [100.5, 99.5]
    assert check("d dh p1 AsKs2c, d dh p2 ????9d, p1 pb, p2 f", **fields).findings == []


def test_a_history_may_stop_in_mid_hand(check):
    verdict = check(THIRD)
    assert (verdict.ok, verdict.notes) == (True, ["Hand 1 stops before its end"])


@pytest.mark.parametrize(
    ("actions", "fields", "message"),
    [
        (THIRD, {"variant": "'NT'"}, "hand 1: variant is NT"),
        (THIRD, {"antes": [1]}, "1 amounts for 2 players"),
        (THIRD, {"small_bet": "nan"}, "small_bet is wrong"),
        (THIRD, {"_rules": "{chip = 0}"}, "_rules needs"),
        (f"{THIRD}, p1 sd 2c", {}, r"hand 1: action 5 \(p1 sd 2c\) is not an action"),
        (f"{THIRD}, p3 f", {}, "action 5 .* names nobody"),
        ("d dh p1 AsKs1x", {}, "action 1 .* is not a card"),
        ("d dh p1 AsKs2c, d dh p2 ??????", {}, "hand 1, action 2 .* cannot be checked"),
    ],
)
def test_what_cannot_be_read_is_refused_by_hand_and_action(check, actions, fields, message):
    with pytest.raises(BadInput, match=message):
        check(actions, **fields)


@pytest.mark.parametrize("name", ["hand.phh", "hands.phhs"])
def test_an_empty_file_does_not_pass(tmp_path, name):
    (tmp_path / name).write_text("# Exported\n")
    with pytest.raises(BadInput, match="holds no hand"):
        audit_histories(tmp_path / name)


def exported(table, **options):
    return {
        one.number: hand_history(table.journal, one, **options).text
        for one in finished_hands(table.journal)
    }


@pytest.mark.parametrize("unshown", [False, True])
def test_pokerkit_reaches_the_same_stacks(bare, unshown):
    table = bare("stud", seats=6, open_pair=False, heads_up_uncapped=False)
    table.open()
    hands = exported(play(table, 20), unshown=unshown)
    ends = {end.round: end for end in table.entries(entries.RoundFinished)}
    # PokerKit cannot pay a winner whose cards are unknown because the others mucked.
    blind = [n for n, text in hands.items() if ' sm"' in text and not re.search(r" sm \w", text)]
    assert len(blind) <= (0 if unshown else 4)
    for number, text in hands.items():
        if number in blind:
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of fields that it does not know.
            history = HandHistory.loads(text)
            *_, state = history
        results = [
            100 * (new - old)
            for new, old in zip(state.stacks, history.starting_stacks, strict=True)
        ]
        assert not state.status
        assert dict(zip(history.seats, results, strict=True)) == ends[number].results
        assert state.stacks == history.finishing_stacks
    assert len(hands) >= 19
    assert any("not shown" in text for text in hands.values()) == unshown
    assert any("??" in text for text in hands.values()) != unshown


def test_exports_of_any_rules_audit_clean_and_give_only_shown_cards(bare, tmp_path):
    checked = interrupted = 0
    for seed in range(5):
        table = bare("stud", **stud_rules(random.Random(seed)))
        Mischief(table, seed, rate=0.015).play(5)
        hands = exported(table)
        for number, text in hands.items():
            round_ = table.store.finished_round(number)
            shown = {dealt.card for dealt in round_.script.cards if dealt.id in round_.shown}
            actions = re.search("actions = .*", text)[0]
            assert set(re.findall("[2-9TJQKA][cdhs]", actions)) <= shown
        (path := tmp_path / "all.phhs").write_text("".join(f"[{n}]\n{hands[n]}" for n in hands))
        verdict = audit_histories(path)
        assert verdict.findings == []
        checked, interrupted = checked + verdict.rounds, interrupted + len(verdict.notes)
    assert checked > interrupted > 0


@pytest.mark.parametrize(
    "rules",
    [
        {"preset": "classic"},
        {"preset": "cardroom", "seats": 8},
        {"preset": "tournament", "max_raises": 9},
        {"preset": "tournament", "bring_in": 20},
        {"opening": "high-card"},
        {"spread": [[5, 20]] * 5},
    ],
    ids=str,
)
def test_each_export_that_pokerkit_refuses_says_so(bare, monkeypatch, rules):
    if "spread" in rules:
        fixed = ("small_bet", "big_bet")
        monkeypatch.setitem(
            RULES, "stud", {k: v for k, v in RULES["stud"].items() if k not in fixed}
        )
    table = bare("stud", **rules)
    Mischief(table, seed=2, rate=0.005).play(12)
    for round_ in finished_hands(table.journal):
        text, why = hand_history(table.journal, round_)
        assert ("_nonstandard" in text) == bool(why)
        assert why or pokerkit_finishes(text), text
        assert why or "preset" in rules


def pokerkit_finishes(text):
    with warnings.catch_warnings(), suppress(ValueError, KeyError, AssertionError):
        warnings.simplefilter("ignore")  # Of fields that it does not know.
        *_, state = HandHistory.loads(text)
        return not state.status
    return False
