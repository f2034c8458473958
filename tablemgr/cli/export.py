"""`tablemgr export`."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from tablemgr.audit.games.registry import history_writer
from tablemgr.cli._looks import allow_look
from tablemgr.cli._shared import created, json_option, print_json, some
from tablemgr.journal.reader import Journal
from tablemgr.refusal import BadInput

MOST_NAMED = 10


@click.command()
@click.argument("path", type=Path)
@click.option(
    "--output",
    "-o",
    type=Path,
    help="A new .phhs file, or a folder for one .phh file a hand.  [default: standard output]",
)
@click.option("--rounds", metavar="N[-M]", help="Only this round, or these.")
@click.option("--unshown", is_flag=True, help="Write the cards that nobody saw, in place of ??.")
@click.option("--auditor", metavar="ID", help="Who asks for --unshown. Their PIN is asked for.")
@json_option
def export(
    path: Path,
    output: Path | None,
    rounds: str | None,
    unshown: bool,
    auditor: str | None,
    as_json: bool,
) -> None:
    """Write a poker table's finished hands as poker hand histories (PHH).

    PATH is the table's folder, its journal or a backup.
    """
    first, last = _span(rounds)
    if as_json and output is None:
        raise BadInput("--json needs --output: the hands would go to standard output too")
    one_file = output is None or output.suffix.lower() in (".phh", ".phhs")
    with Journal(path) as journal, ExitStack() as stack:
        numbers = [hand.number for hand in history_writer.finished_hands(journal, first, last)]
        single = output is not None and output.suffix.lower() == ".phh"
        if single and len(numbers) > 1:
            raise BadInput(f"{output}: holds one hand. Name a .phhs file, or one of --rounds")
        if not numbers:
            raise BadInput(f"{journal.name}: has no finished hand to export")
        if unshown:
            allow_look(journal.path.parent, auditor, numbers)
        file = stack.enter_context(created(output)) if output and one_file else sys.stdout
        left_out: dict[int, str] = {}
        nonstandard: dict[int, str] = {}
        for hand in history_writer.finished_hands(journal, first, numbers[-1]):
            try:
                text, why = history_writer.hand_history(journal, hand, unshown=unshown)
            except history_writer.NotLegal as illegal:
                left_out[hand.number] = str(illegal)
                continue
            if why:
                nonstandard[hand.number] = why
            if output and not one_file:
                with created(output / f"{hand.number}.phh") as own:
                    own.write(text)
            else:
                file.write(text if single else f"[{hand.number}]\n{text}\n")
        _warn("Left out", left_out, " Run tablemgr audit.")
        if not (written := len(numbers) - len(left_out)):
            raise BadInput(f"{journal.name}: has no legal hand to export")
        if one_file:
            file.writelines(f"# Round {n} is left out: {why}\n" for n, why in left_out.items())
    _warn("Other tools, such as PokerKit, may refuse", nonstandard)
    if as_json:
        causes = {"left_out": _listed(left_out), "nonstandard": _listed(nonstandard)}
        print_json({"hands": written, "output": str(output), **causes})
    elif output:
        click.echo(f"Hands written to {output}: {written:,}")


def _warn(what: str, causes: dict[int, str], advice: str = "") -> None:
    """One line for each cause."""
    for cause in dict.fromkeys(causes.values()):
        numbers = [number for number, why in causes.items() if why == cause]
        named = ", ".join(map(str, numbers[:MOST_NAMED]))
        more = " and more" if len(numbers) > MOST_NAMED else ""
        hands = f"{some(len(numbers), 'hand')} ({named}{more})"
        click.echo(f"{what} {hands}: {cause}.{advice}", err=True)


def _listed(causes: dict[int, str]) -> list[dict[str, object]]:
    return [{"round": number, "why": why} for number, why in causes.items()]


def _span(text: str | None) -> tuple[int, int | None]:
    if text is None:
        return 1, None
    match = re.fullmatch(r"([1-9][0-9]{0,14})(?:[-–]([1-9][0-9]{0,14}))?", text.replace(" ", ""))
    if not match:
        raise BadInput(f"--rounds is a number or a range, like 12 or 12-40, not {text[:30]!r}")
    return int(match[1]), int(match[2] or match[1])
