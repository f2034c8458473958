"""The sizes of evidence files, beside the journal's own entries."""

import json
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from tablemgr.audit.evidence.gather import gather
from tablemgr.games.registry import games_with_rounds
from tablemgr.journal import chain
from tablemgr.journal.entries import pit
from tests.audit.records import play
from tests.evidence import specified
from tests.evidence.making import audited, fingerprint
from tests.helpers.bare import BareTable

ROUNDS = 100


def kilobytes(table, *, signed=True, **question):
    """Of a file that both verifiers accept."""
    journal = table.journal
    public_key = chain.public_hex(journal.key) if signed else ""
    file = gather(journal, public_key=public_key, **question).issue("51", journal.key).encoded()
    assert audited(json.loads(file), fingerprint(journal)).ok, question
    specified.verify(file, [fingerprint(journal)])
    return len(file) / 1000


def robot_rounds(table):
    play(table, ROUNDS)
    for signed in (True, False):
        sizes = [kilobytes(table, number=n + 1, signed=signed) for n in range(table.state.rounds)]
        yield f"signed {signed}: median {statistics.median(sizes):.0f}, most {max(sizes):.0f}"
    day = next(table.journal.marked(pit.Counted)).data.day
    stored = sum(len(body) for _, body, _ in table.journal.rows()) / 1000
    yield f"the day {kilobytes(table, day=day):.0f}, of {stored:.0f} stored"


def longest_stud_hand(table):
    """Eight players stay to the end, and two of them raise whenever they may."""
    table.open(dict.fromkeys(range(1, 9), 1_000_000))
    while (prompt := table.view.prompt).kind != "pay":
        if prompt.kind == "choice":
            offered = {one.body["action"]: one for one in prompt.actions}
            wanted = ("raise", "bet", "call", "show") if prompt.seat in (1, 8) else ()
            name = next((one for one in (*wanted, "call", "check") if one in offered), None)
            table.press(offered.get(name, prompt.actions[0]))
        elif prompt.kind == "shuffle":
            table.answer("shuffle")
        else:
            table.draw()
    table.answer("paid")
    yield f"{kilobytes(table, number=1):.0f}"


def drawing_ahead(table):
    """Baccarat with no bets, and 20 rounds under one seal."""
    table.open()
    for number in range(1, 21):
        while table.view.prompt.kind != "pay":
            table.draw()
        if number < 20:
            table.draw()
        table.answer("paid")
    signed, unsigned = (kilobytes(table, number=1, signed=one) for one in (True, False))
    yield f"signed {signed:.0f}, unsigned {unsigned:.0f}"


def main():
    trials = [(game, robot_rounds) for game in games_with_rounds()]
    for game, trial in (*trials, ("stud", longest_stud_hand), ("baccarat", drawing_ahead)):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(BareTable(Path(folder), game)) as table,
        ):
            print(f"{game}, {trial.__name__}, kB: {'; '.join(trial(table))}", flush=True)


if __name__ == "__main__":
    main()
