"""`tablemgr shoe`: find out what a shoe sends, before it is given to a table."""

import click

from tablemgr.cli.shoe import decode, learn, listen

shoe = click.Group(
    "shoe",
    help="Commission and diagnose a shoe. These commands show every card: stop the table first.",
    commands=[listen.listen, decode.decode, learn.learn],
)
