"""The feed: its events, how far it has read each branch, and its consumers' tokens."""

import sqlalchemy as sa
from alembic import op

revision = "005"
down_revision = "004"


def upgrade() -> None:
    op.create_table(
        "feed",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("cursor", "subject", "gist", "body")
        ),
    )
    op.create_index("feed_by_subject", "feed", ["subject"])
    op.create_table(
        "feed_progress",
        sa.Column("branch", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "feed_tokens",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("issued", sa.Double, nullable=False),
    )
