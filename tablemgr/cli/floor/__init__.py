"""`tablemgr floor`."""

import click

from tablemgr.cli.floor import feed, people, records, service, table_box, tables

floor = click.Group(
    "floor",
    help="Bring many tables together.",
    commands=[
        service.init,
        service.serve,
        service.restored,
        service.confirm,
        tables.code,
        tables.revoke,
        tables.tables,
        feed.feed,
        people.reset,
        people.players,
        people.import_staff,
        records.audit,
        records.evidence,
        records.report,
        table_box.replace,
        table_box.enrol,
    ],
)
