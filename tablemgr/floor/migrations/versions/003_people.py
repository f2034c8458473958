"""Joins of unnamed players, names typed at tables, and a card's former holders."""

import sqlalchemy as sa
from alembic import op

revision = "003"
down_revision = "002"


def upgrade() -> None:
    op.add_column("players", sa.Column("former", sa.Text))
    for table, key, others in (
        ("joins", ("table_id", "player", "joined_to"), ("time",)),
        ("typed_names", ("table_id", "player"), ("name", "time")),
    ):
        op.create_table(
            table,
            *(sa.Column(name, sa.Text, primary_key=True) for name in key),
            *(sa.Column(name, sa.Text, nullable=False) for name in others),
        )
        op.create_index(f"{table}_by_time", table, ["time"])
