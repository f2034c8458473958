"""Branches that leave any earlier one, what a restore left open, and shipments in pieces."""

import sqlalchemy as sa
from alembic import op

revision = "002"
down_revision = "001"


def upgrade() -> None:
    op.add_column("floor", sa.Column("home", sa.Text))
    op.add_column("branches", sa.Column("parent", sa.Integer))
    op.execute(
        "UPDATE branches SET parent = (SELECT max(earlier.id) FROM branches AS earlier"
        " WHERE earlier.table_id = branches.table_id AND earlier.id < branches.id)"
    )
    op.create_table(
        "loose_ends",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("table_id", "about", "body")),
    )
    op.create_table(
        "pieces",
        sa.Column("table_id", sa.Text, primary_key=True),
        sa.Column("last", sa.BigInteger, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("after", "bodies")),
    )
