"""The statements that read a branch's entries. Building one takes longer than running it."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Executable, bindparam, literal_column, select

from tablemgr.floor.schema import entries

PAGE = 2000

_marks = entries.alias("marks")
# None of these asks for an order, which could tempt the database to walk a whole branch.
_ROWS = select(entries.c.seq, entries.c.body, entries.c.hash).where(
    entries.c.branch == bindparam("branch")
)
# With "kind IS NOT NULL" beside it, SQLite would walk every kind in the index.
_OF_KINDS = _marks.c.kind.in_(bindparam("kinds", expanding=True))


class Search(NamedTuple):
    """Through the index of marks. Most searches find less than a page, and need one statement."""

    one_page: Executable
    seqs: Executable


def _search(*where: ColumnElement[bool]) -> Search:
    seqs = select(_marks.c.seq).where(_marks.c.branch == bindparam("branch"), *where)
    return Search(_ROWS.where(entries.c.seq.in_(seqs)).limit(literal_column(str(PAGE))), seqs)


BETWEEN = _ROWS.where(entries.c.seq.between(bindparam("first"), bindparam("last")))
AT = _ROWS.where(entries.c.seq.in_(bindparam("seqs", expanding=True)))
BY_TIME = _search(
    _OF_KINDS, _marks.c.time >= bindparam("since"), _marks.c.time < bindparam("until")
)
BY_SEQ = _search(_OF_KINDS, _marks.c.seq.between(bindparam("first"), bindparam("last")))
BY_ROUND = _search(_marks.c.round == bindparam("round"))
