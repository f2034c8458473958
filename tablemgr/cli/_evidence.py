"""What `tablemgr evidence` and `tablemgr floor evidence` have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tablemgr.audit.evidence.file import Evidence
from tablemgr.audit.evidence.verify import verify
from tablemgr.cli._shared import json_option, print_json, some
from tablemgr.refusal import BadInput
from tablemgr.reports.query import read_query

_OPTIONS = (
    click.option("--round", "number", metavar="N", type=click.IntRange(1), help="A round."),
    click.option("--day", metavar="YYYY-MM-DD", help="Or all the rounds of a gaming day."),
    click.option("--output", "-o", required=True, type=Path, help="A new JSON file."),
    click.option(
        "--auditor", metavar="ID", help="Needed if it holds unshown cards. Their PIN is asked for."
    ),
    json_option,
)


def evidence_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def asked_day(number: int | None, day: str | None) -> str:
    """Empty if the question is a round."""
    if bool(number) == bool(day and day.strip()):
        raise BadInput("Give either --round N or --day YYYY-MM-DD")
    return "" if number else str(read_query({"day": day or ""}).first)


def tell(evidence: Evidence, output: Path, as_json: bool) -> None:
    size, keys = output.stat().st_size, verify(evidence, str(output)).fingerprints
    if as_json:
        print_json(
            {
                "output": str(output),
                "bytes": size,
                "digest": evidence.digest,
                "as_of": evidence.as_of,
                "fingerprints": keys,
                "signed": bool(evidence.signature),
                "unshown_cards": evidence.unshown_cards,
            }
        )
        return
    click.echo(f"Wrote {output}: {evidence.question} of table {evidence.table}, {size:,} bytes.")
    click.echo(f"  Digest {evidence.digest}\n  As of  {evidence.as_of}")
    click.echo(f"  Key    {', then '.join(keys)}")
    if evidence.unshown_cards:
        click.echo(
            f"It holds {some(evidence.unshown_cards, 'unshown card')}: keep it confidential."
        )
    if not evidence.signature:
        click.echo("Without the table's key it is not signed as a whole: send the digest apart.")
