"""The register of markers, coupons and cash; the cash desk; players' limits and exclusions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "006"
down_revision = "005"

TEXT, BIG, FLAG = sa.Text, sa.BigInteger, sa.Boolean


def _keys(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=True) for name, kind in kinds.items()]


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    op.add_column("tables", sa.Column("in_register", FLAG))
    for name, kind in (("tier", TEXT), ("credit_limit", BIG), ("exclusion", TEXT)):
        op.add_column("players", sa.Column(name, kind))
    head = op.create_table("register_head", *_keys(id=sa.Integer), *_required(version=BIG))
    op.bulk_insert(head, [{"id": 1, "version": 0}])
    op.create_table(
        "register",
        *_keys(table_id=TEXT, time=TEXT, place=sa.Integer),
        *_required(tender=TEXT, amount=BIG, currency=TEXT, day=TEXT, player=TEXT, person=TEXT),
        *_required(number=TEXT, signer=TEXT, threshold=BIG, apart=FLAG, early=FLAG, version=BIG),
    )
    op.create_table("open_markers", *_keys(number=TEXT))
    op.create_table(
        "paper_clashes",
        *_keys(kind=TEXT, about=TEXT),
        *_required(text=TEXT, tables=TEXT, answered=FLAG),
    )
    op.create_table(
        "cash_cases",
        *_keys(day=TEXT, person=TEXT, currency=TEXT),
        *_required(cash_in=BIG, cash_out=BIG, tables=TEXT, state=TEXT),
        sa.Column("identified", TEXT),
        sa.Column("filed", TEXT),
    )
    op.create_table(
        "cash_steps",
        *_keys(id=TEXT),
        *_required(day=TEXT, person=TEXT, currency=TEXT, what=TEXT, detail=TEXT),
        *_required(cash_in=BIG, cash_out=BIG, time=sa.Double, staff=TEXT, struck=FLAG),
    )
    for table, columns in (
        ("joins", ["player"]),
        ("joins", ["joined_to"]),
        ("typed_names", ["player"]),
        ("register", ["version"]),
        ("register", ["number"]),
        ("register", ["player"]),
        ("register", ["person", "day"]),
        ("cash_cases", ["state", "day"]),
        ("cash_steps", ["day", "person"]),
    ):
        op.create_index(f"{table}_by_{columns[0]}", table, columns)
