"""The floor's tables, as the migrations leave them. Times are seconds since 1970."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True)


def _required(**kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _optional(**kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind) for name, kind in kinds.items()]


# One row. Whoever changes the staff, the players or an enrolment locks it first.
floor = Table(
    "floor",
    metadata,
    _key("id", Integer),
    *_required(training=Boolean, staff_version=BigInteger, players_version=BigInteger),
    *_required(tables=Integer),
    *_optional(home=Text),  # Which database this was last known to be. A restore makes another.
)
# Whoever changes anything of one table's locks its row first.
tables = Table(
    "tables",
    metadata,
    _key("id", Text),
    *_required(training=Boolean, first_hash=Text, public_key=Text, epoch_seq=BigInteger),
    *_required(revoked=Boolean, nonce=Text, seen=Double, sealed=BigInteger, waiting=Boolean),
    # The head of the copy, and the key in force there.
    *_required(branch=Integer, seq=BigInteger, hash=Text, chain_key=Text),
    *_required(may_branch=Boolean),  # From an enrolment to the next entry that is taken.
    *_required(recent_rounds=Text),
    *_optional(status=Text, called=Double),
    *_optional(in_register=Boolean),  # What it shipped before the register was kept is in it.
)
# A restore from before the head starts a branch. `last` is set on the one that it leaves behind.
branches = Table(
    "branches",
    metadata,
    _key("id", Integer),
    *_required(table_id=Text, first=BigInteger),
    *_optional(last=BigInteger),
    *_optional(parent=Integer),  # The branch whose journal it shares, up to `first`.
)

# Entries that the floor made itself, to finish what was open on a branch that was left behind.
# `about` is the hash of the entry that mounted the box or requested the slip. For a day's
# signature it is the head of the copy then, as "branch 3:1200".
loose_ends = Table(
    "loose_ends", metadata, _key("id", Integer), *_required(table_id=Text, about=Text, body=Text)
)

# The start of a shipment that is too large for one call. It follows the entry with the hash
# `after`, and `last` counts its entries so far.
pieces = Table(
    "pieces",
    metadata,
    _key("table_id", Text),
    _key("last", BigInteger),
    *_required(after=Text, bodies=Text),
)
# Only ever inserted. `kind`, `time` and `round` are set on the entries that are not routine.
entries = Table(
    "entries",
    metadata,
    _key("branch", Integer),
    _key("seq", BigInteger),
    *_required(hash=LargeBinary, body=Text),
    *_optional(kind=Text, time=Text, round=BigInteger),
)
for _name, _columns in (
    ("time", ("kind", "time")),
    ("kind", ("kind", "seq")),
    ("round", ("round",)),
):
    Index(
        f"entries_by_{_name}",
        entries.c.branch,
        *(entries.c[column] for column in _columns),
        sqlite_where=text(f"{_columns[0]} IS NOT NULL"),
        postgresql_where=text(f"{_columns[0]} IS NOT NULL"),
    )
# These two are added to as entries arrive, for the pit page.
days = Table(
    "days",
    metadata,
    _key("day", Text),
    _key("table_id", Text),
    *_required(rounds=BigInteger, win=BigInteger),
)
cash = Table(
    "cash",
    metadata,
    _key("day", Text),
    _key("table_id", Text),
    _key("player", Text),
    _key("direction", Text),
    *_required(amount=BigInteger),
    Index("cash_by_player", "table_id", "player"),
)  # Which unnamed players turned out to be whom, and the names and descriptions typed at tables.
joins = Table(
    "joins",
    metadata,
    _key("table_id", Text),
    _key("player", Text),
    _key("joined_to", Text),
    *_required(time=Text),
    Index("joins_by_time", "time"),
    Index("joins_by_player", "player"),
    Index("joins_by_joined_to", "joined_to"),
)
typed_names = Table(
    "typed_names",
    metadata,
    _key("table_id", Text),
    _key("player", Text),
    *_required(name=Text, time=Text),
    Index("typed_names_by_time", "time"),
    Index("typed_names_by_player", "player"),
)

# One row. Whoever changes the register, or what is worked out from it, locks it first.
register_head = Table(
    "register_head", metadata, _key("id", Integer), *_required(version=BigInteger)
)
# Each exchange as it now stands, and each step at the cage. An `early` one is not yet shipped.
register = Table(
    "register",
    metadata,
    _key("table_id", Text),
    _key("time", Text),
    _key("place", Integer),
    *_required(tender=Text, amount=BigInteger, currency=Text, day=Text, player=Text, person=Text),
    *_required(number=Text, signer=Text, threshold=BigInteger, apart=Boolean, early=Boolean),
    *_required(version=BigInteger),
    *(Index(f"register_by_{one}", one) for one in ("version", "number", "player")),
    Index("register_by_person", "person", "day"),
)
open_markers = Table("open_markers", metadata, _key("number", Text))
# `about` is a marker's or a coupon's number, or the card of a player who is over their limit.
paper_clashes = Table(
    "paper_clashes",
    metadata,
    _key("kind", Text),
    _key("about", Text),
    *_required(text=Text, tables=Text, answered=Boolean),
)
# One person's gaming day for which a cash report is due, or was filed.
cash_cases = Table(
    "cash_cases",
    metadata,
    _key("day", Text),
    _key("person", Text),
    _key("currency", Text),
    *_required(cash_in=BigInteger, cash_out=BigInteger, tables=Text, state=Text),
    *_optional(identified=Text, filed=Text),  # The ids of the steps that stand.
    Index("cash_cases_by_state", "state", "day"),
)
cash_steps = Table(
    "cash_steps",
    metadata,
    _key("id", Text),
    *_required(day=Text, person=Text, currency=Text, what=Text, detail=Text),
    *_required(cash_in=BigInteger, cash_out=BigInteger, time=Double, staff=Text, struck=Boolean),
    Index("cash_steps_by_day", "day", "person"),
)

# Only ever inserted, under the lock of `floor`.
feed = Table(
    "feed",
    metadata,
    _key("position", BigInteger),
    *_required(cursor=Text, subject=Text, gist=Text, body=Text),
    Index("feed_by_subject", "subject"),
)
feed_progress = Table(
    "feed_progress", metadata, _key("branch", Integer), *_required(seq=BigInteger)
)
# Events of the cage and the cash desk that are not yet in the feed.
feed_queue = Table("feed_queue", metadata, _key("id", Integer), *_required(body=Text))
feed_tokens = Table(
    "feed_tokens", metadata, _key("name", Text), *_required(digest=Text, issued=Double)
)

settings = Table("settings", metadata, _key("table_id", Text), *_required(text=Text))
codes = Table(
    "codes",
    metadata,
    _key("digest", Text),
    *_required(table_id=Text, manager=Text, expires=Double),
    *_optional(used_by=Text),
)
alarms = Table(
    "alarms",
    metadata,
    _key("table_id", Text),
    _key("kind", Text),
    *_required(text=Text, raised=Double),
)
orders = Table(
    "orders",
    metadata,
    _key("id", Text),
    *_required(table_id=Text, command=Text, body=Text, digest=Text, staff=Text, signers=Text),
    *_required(placed=Double, lapses=Double, state=Text, code=Text, message=Text),
    *_required(seen=Boolean),  # Its sender has had the answer.
    Index("orders_by_state", "state", "table_id"),
    Index("orders_by_time", "placed"),
)
# The floor's own commands, so that a retry changes nothing.
receipts = Table("receipts", metadata, _key("id", Text), *_required(digest=Text, message=Text))
staff = Table(
    "staff",
    metadata,
    _key("id", Text),
    *_required(name=Text, role=Text, pin=Text, enabled=Boolean),
    *_required(failures=Integer, locked_until=Double),
    *_optional(badge=Text),
)
sessions = Table("sessions", metadata, _key("token", Text), *_required(staff=Text, expires=Double))
players = Table(
    "players",
    metadata,
    _key("card", Text),
    *_required(name=Text, version=BigInteger),
    *_optional(former=Text),  # Who had the card before, as JSON.
    *_optional(tier=Text, credit_limit=BigInteger, exclusion=Text),  # The last says why.
    Index("players_by_version", "version"),
)
# Where audits of a day start from. Any of them may be deleted.
checkpoints = Table(
    "checkpoints",
    metadata,
    _key("table_id", Text),
    _key("day", Text),
    *_required(seq=BigInteger, written=Double, content=LargeBinary),
)
# Each table's finished days, added up for the to-date report. Any of them may be deleted.
summaries = Table(
    "summaries",
    metadata,
    _key("table_id", Text),
    _key("year", Integer),
    *_required(content=LargeBinary),
)
waiting = Table(
    "waiting", metadata, _key("id", Text), *_required(name=Text, wants=Text, since=Double)
)
log = Table(
    "log",
    metadata,
    _key("id", Integer),
    *_required(time=Double, actor=Text, text=Text),
    Index("log_by_time", "time"),
)
