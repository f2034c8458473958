"""The audit, and a verifier written from the docs, on honest files and on altered ones."""

import json
import random
import shutil
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature

from tablemgr.audit.evidence.gather import gather
from tablemgr.games.registry import games_with_rounds
from tablemgr.journal.entries import pit, play
from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput
from tests.audit import records
from tests.audit.mischief import Mischief
from tests.evidence import specified
from tests.evidence.making import audited, fingerprint, made, redigested
from tests.helpers.bare import BareTable

ROUNDS = 6
RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(scope="module", params=games_with_rounds())
def table(request, tmp_path_factory):
    """A robot's day, and then a void of round 2."""
    with closing(BareTable(tmp_path_factory.mktemp("evidence"), request.param)) as table:
        records.play(table, ROUNDS)
        table.open()
        table.rule("void-round", round=2)
        yield table


def standing(journal):
    outcomes = journal.marked(play.RoundFinished, play.RoundAmended)
    return {one.data.round: one.data.results for one in outcomes}


def accepted(file, key):
    verdict = audited(file, key)
    results = specified.verify(json.dumps(file), [key])
    assert (verdict.findings, verdict.rounds) == ([], len(results))
    return results


@pytest.mark.parametrize("signed", [True, False])
def test_both_verifiers_accept_each_round_and_the_day(table, signed):
    journal, key = table.journal, fingerprint(table.journal)
    due = standing(journal)
    for number in due:
        file = made(journal, number, signed=signed)
        assert accepted(file, key) == {number: due[number]}
        assert len(json.dumps(file, indent=1)) < 100_000
    day = next(journal.marked(pit.Counted)).data.day
    assert accepted(made(journal, day=day, signed=signed), key) == due


@pytest.mark.parametrize("game", ["quick-seven", "stud", "blackjack"])
def test_rounds_full_of_corrections_and_amendments_are_accepted(bare, game):
    table = bare(game)
    mischief = Mischief(table, 1, rate=0.25)
    mischief.play(4)
    mischief.amend(6)
    while not table.state.at_rest:
        mischief.play(1)
    for number, due in standing(table.journal).items():
        for signed in (True, False):
            file = made(table.journal, number, signed=signed)
            assert accepted(file, fingerprint(table.journal)) == {number: due}


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_format_1(game, tmp_path):
    shutil.copy(RELEASED / game / "journal.db", tmp_path)
    with Journal(tmp_path) as journal:
        sealed, due = journal.last_seal()[0], standing(journal)
        numbers = [
            one.data.round for one in journal.among(play.RoundFinished, first=1, last=sealed)
        ]
        assert numbers
        for number in numbers:
            file = json.loads(gather(journal, number=number).issue("").encoded())
            assert file["format"] == 1
            assert accepted(file, fingerprint(journal)) == {number: due[number]}


def other_sign(text, luck):
    at = luck.randrange(len(text))
    return text[:at] + luck.choice([one for one in "0159acf" if one != text[at]]) + text[at + 1 :]


def alter_entries(file, luck):
    """What the seals alone must find."""
    stretch = luck.choice(file["stretches"])
    entries = stretch["entries"]
    at = luck.randrange(len(entries) - 1)
    match how := luck.choice(["sign", "amount", "drop", "copy", "swap", "cut", "previous"]):
        case "sign":
            at = luck.randrange(len(entries))
            entries[at] = other_sign(entries[at], luck)
        case "amount":
            paying = [one["entries"] for one in file["stretches"] if '"amount":' in str(one)]
            entries = luck.choice(paying)
            at = luck.choice([n for n, body in enumerate(entries) if '"amount":' in body])
            entries[at] = entries[at].replace('"amount":', '"amount":1')
        case "drop":
            del entries[at]
        case "copy":
            entries.insert(at, luck.choice(entries))
        case "swap":
            entries[at : at + 2] = entries[at + 1], entries[at]
        case "cut":
            del entries[-1]
        case "previous":
            stretch["previous"] = other_sign(stretch["previous"], luck)
    return how


def alter_the_rest(file, luck):
    """What needs the signature."""
    stretches = file["stretches"]
    at = luck.randrange(len(stretches))
    match how := luck.choice(["leave out", "move", "number", "text", "trim"]):
        case "leave out":
            del stretches[at]
        case "move":
            stretches[at]["first"] += luck.choice([-2, -1, 1, 2, 10])
        case "number":
            file[luck.choice(["round", "format", "unshown_cards"])] += luck.choice([-1, 1])
        case "text":
            name = luck.choice(["table", "as_of", "made_at", "made_by", "signature"])
            file[name] = other_sign(file[name], luck)
        case "trim":
            stretch = stretches[at]
            stretch["previous"] = specified.sha256(stretch["previous"] + stretch["entries"].pop(0))
            stretch["first"] += 1
    return how


def test_each_of_250_alterations_in_each_game_is_found_by_both(table):
    luck, key = random.Random(table.game.name), fingerprint(table.journal)
    files = [made(table.journal, n, signed=signed) for n in (1, 2, 3) for signed in (True, False)]
    for _ in range(250):
        file = deepcopy(luck.choice(files))
        alter = luck.choice([alter_entries, alter_the_rest]) if file["signature"] else alter_entries
        how = alter(file, luck)
        file = redigested(file)
        try:
            found = audited(file, key).altered
        except BadInput:
            found = True
        assert found, how
        with pytest.raises((AssertionError, InvalidSignature, LookupError, ValueError)):
            specified.verify(json.dumps(file), [key])
