"""A table's own exchanges beside what it last heard of the others'. It never asks the floor."""

from collections import Counter
from collections.abc import Iterator

from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit import cash, entered, register
from tablemgr.pit.gaming_day import local_time
from tablemgr.pit.people import Identities, Join
from tablemgr.pit.register import Known, Line, Marker, Standing
from tablemgr.table.draft import Draft
from tablemgr.table.state import State

_TENDERS = {way: {one for one in cash.CASH if cash.CASH[one] == way} for way in cash.CASH.values()}


def _identities(state: State, known: Known) -> Identities:
    heard = (Join(line.player, line.person) for line in known.lines)
    return Identities((*state.books.people.joins, *heard))


def _heard(state: State, known: Known) -> list[Line]:
    """Of its own exchanges the table knows best, unless it has forgotten or lost them."""
    own = {item.time for item in state.books.entered.all(entered.Exchange)} if known.lines else ()
    return [line for line in known.lines if line.table_id != state.table or line.time not in own]


def cash_by_table(
    state: State, known: Known, day: str, player: str, direction: cash.Direction
) -> Counter[str]:
    """Another currency is never added."""
    identities, totals = _identities(state, known), Counter[str]()
    person = identities.of(player)
    for (other, way), amount in state.books.cash_totals(day).items():
        if way == direction and identities.of(other) == person:
            totals[state.table] += amount
    wanted = (person, day, state.house.currency)
    for line in _heard(state, known):
        is_theirs = (identities.of(line.person), line.day, line.currency) == wanted
        if is_theirs and line.tender in _TENDERS[direction]:
            totals[line.table_id] += line.amount
    return +totals


def papers(state: State, known: Known) -> list[Line]:
    """Markers and coupons."""
    identities, currency = _identities(state, known), state.house.currency
    own = [
        register.line_of(
            item.data, state.table, item.time, currency, identities.of(item.data.player)
        )
        for item in state.books.entered.all(entered.Exchange)
        if item.data.tender in register.ON_PAPER
    ]
    return [line for line in _heard(state, known) if line.tender in register.ON_PAPER] + own


def _marker(state: State, known: Known, exchange: pit.Exchanged) -> Marker:
    number = register.tidy_number(exchange.reference)
    return register.markers(papers(state, known)).get(number, Marker(number))


def obstacle(state: State, known: Known, exchange: pit.Exchanged, *, strict: bool) -> str | None:
    """Why an exchange cannot be taken.

    A marker's number cannot be used again while it is owed. With `strict`, no number can.
    """
    number = register.tidy_number(exchange.reference)
    if exchange.tender == register.ISSUED:
        marker = _marker(state, known, exchange)
        if marker.owed or (strict and marker.issues):
            first = marker.issues[0]
            issued = f"for {money(first.amount)} {first.where}"
            return (
                f"Marker {number} was issued already, {issued}. If this is that marker, do not "
                "enter it again. A new marker needs its own number"
            )
    if exchange.tender == register.COUPON and number and strict:
        for line in papers(state, known):
            if line.amount and (line.tender, line.number) == (register.COUPON, number):
                return f"Coupon {number} was used already, {line.where}"
    return None


def doubts(before: State, draft: Draft, exchange: pit.Exchanged) -> dict[pit.Doubt, str]:
    """What the draft's exchange, or its correction, has newly put wrong."""
    if exchange.tender not in register.ON_PAPER:
        return {}
    old = _doubts(before, draft.known, exchange)
    new = _doubts(draft.state, draft.known, exchange)
    if exchange.amount and exchange.tender != register.COUPON:
        # One more step on a marker that nobody knows is as doubtful as the first.
        old.pop("unknown", None)
        old.pop("no-limit", None)
    return {doubt: text for doubt, text in new.items() if old.get(doubt) != text}


def _doubts(state: State, known: Known, exchange: pit.Exchanged) -> dict[pit.Doubt, str]:
    if exchange.tender == register.COUPON:
        number = register.tidy_number(exchange.reference)
        fault = register.coupon_fault(papers(state, known), number)
        return {"used-twice": fault} if fault else {}
    found = _marker(state, known, exchange).faults()
    if exchange.tender == register.ISSUED and exchange.amount and known.has_floor:
        person, owed = _owed(state, known, exchange)
        limit = known.standings.get(person, Standing()).credit_limit
        if limit is None:
            found["no-limit"] = f"Player {person} has no credit limit on the players' list."
        elif owed > limit:
            over = f"{money(owed - limit)} over their limit of {money(limit)}"
            found["over-limit"] = f"Player {person} is {over}."
    return found


def _owed(state: State, known: Known, exchange: pit.Exchanged) -> tuple[str, int]:
    person = _identities(state, known).of(exchange.player)
    debts = register.debts(papers(state, known), person, state.house.currency)
    return person, sum(debt.owed for debt in debts)


def note_doubts(
    draft: Draft, entry: int, found: dict[pit.Doubt, str], approver: str | None
) -> Iterator[str]:
    """Each becomes an exception, and a sentence of the receipt."""
    cut_off = bool(draft.known.cut_off_since)
    for doubt, text in found.items():
        draft.add(pit.ExchangeDoubted(entry, doubt, text, approver, cut_off))
        yield text
    if found:
        yield "It is listed as an exception."


def balance_lines(draft: Draft, exchange: pit.Exchanged) -> Iterator[str]:
    """What is left of a marker that was repaid, or of the limit after one that was issued."""
    state, known = draft.state, draft.known
    if exchange.tender in register.REPAID:
        marker = _marker(state, known, exchange)
        if marker.owed:
            yield f"{money(marker.owed)} of it is still owed."
        elif marker.issued == marker.repaid:
            yield "It is repaid in full."
    elif exchange.tender == register.ISSUED:
        person, owed = _owed(state, known, exchange)
        limit = known.standings.get(person, Standing()).credit_limit
        if limit is not None and owed <= limit:
            yield f"They owe {money(owed)}, and have {money(limit - owed)} of credit left."


def cut_off_lines(draft: Draft) -> list[str]:
    if not draft.known.cut_off_since:
        return []
    at = local_time(draft.state.house, draft.known.cut_off_since)
    return [f"No link to the floor: this goes by what the table knew at {at:%H:%M on %Y-%m-%d}."]
