"""`tablemgr floor feed`."""

import click

from tablemgr.cli.floor.database import CONSOLE, check_manager, database_option, opened


@click.group()
def feed() -> None:
    """The tokens with which other systems read the feed."""


@feed.command("issue")
@click.argument("name")
@database_option
@click.option("--manager", default=CONSOLE, help="The manager to record, for the floor's log.")
def issue_token(name: str, where: str, manager: str) -> None:
    """Print a new token for a consumer, such as loyalty. It is shown only now."""
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor.feed import tokens

        check_manager(database, db, manager)
        token = tokens.issue(db, name, manager)
    click.echo(token)


@feed.command("revoke")
@click.argument("name")
@database_option
@click.option("--reason", required=True, help="Why, for the floor's log.")
def revoke_token(name: str, where: str, reason: str) -> None:
    """Refuse a consumer's token from now on. Its cursor stays good."""
    with opened(where) as database, database.writing() as db:
        from tablemgr.floor.feed import tokens

        tokens.revoke(db, name, CONSOLE, reason)
    click.echo(f"The token of {name} is revoked.")


@feed.command("list")
@database_option
def list_tokens(where: str) -> None:
    """List the consumers that have a token."""
    with opened(where) as database, database.reading() as db:
        from tablemgr.floor.feed import tokens
        from tablemgr.floor.logbook import utc_text

        lines = [f"{name:<20} issued {utc_text(at)}" for name, at in tokens.issued(db).items()]
    click.echo("\n".join(lines) or "No consumer has a token.")
