"""From a round's transfers to its calls: which chips go which way. No rule of any game runs here.

Whatever tells a person to move chips draws these calls. The table cannot see whether one was
carried out, so a call that has changed remembers what it was.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.accounts import POT, TRAY, bet_account
from tablemgr.journal.wagers import WagerOnHand
from tablemgr.table.route import ASIDE, Route

Verb = Literal["pay", "take", "push", "return", "rake", "withdrawn"]
Moved = Mapping[Route, int]

# Besides the reasons for which chips leave a pot, these keep a seat's calls apart.
OUT = "out"  # A poker seat's chips go back, because the round is void or it was not dealt in.
STRUCK = "struck"  # The chips of a move that no longer stands. They may never have been put in.
_FROM_THE_POT: dict[str, Verb] = {"uncalled": "return", "void": "return", "rake": "rake"}


class Subject(NamedTuple):
    """What a call is about."""

    staked: WagerOnHand
    purpose: str = ""


class Owing(NamedTuple):
    verb: Verb
    amount: int


class Told(Struct, frozen=True):
    owing: Owing
    id: int  # The seq at which it was called.
    earlier: Owing | None = None  # The last call that may have moved chips.
    due: bool = True  # Until the dealer goes on with the round.
    stake_only: bool = False  # Its wager has left the round.
    was_withdrawn: bool = False  # The dealer has been told to undo `earlier`.
    # Calls before `earlier`, whose chips still lie as called if the dealer never got to it.
    older: tuple[Owing, ...] = ()

    @property
    def in_all(self) -> bool:
        same_way = self.earlier is not None and self.earlier.verb == self.owing.verb
        return same_way and not self.older

    @property
    def replaced(self) -> tuple[Owing, ...]:
        """The chips may lie as any one of these calls left them."""
        return (*self.older, self.earlier) if self.earlier else ()


class Calls(Struct, frozen=True):
    """What the screen has called in a round."""

    told: dict[Subject, Told] = field(default_factory=dict)
    # Stakes that transfers have taken back since the last call.
    handed_back: dict[Route, int] = field(default_factory=dict)

    def transferred(self, route: Route, change: int) -> "Calls":
        is_stake = route.destination in (POT, bet_account(route.seat))
        if not is_stake or (change > 0 and route not in self.handed_back):
            return self
        back = max(self.handed_back.get(route, 0) - change, 0)
        return replace(self, handed_back=self.handed_back | {route: back})

    def passed(self, seq: int) -> "Calls":
        """The dealer went on at `seq`, and so has seen what was called before."""
        seen = {
            subject: replace(told, due=False)
            for subject, told in self.told.items()
            if told.due and told.id < seq
        }
        return replace(self, told=self.told | seen) if seen else self

    def updated(self, moved: Moved, playing: Collection[int], seq: int) -> "Calls":
        """With the calls for what has moved. In a void round no seat is `playing`."""
        owed, staked = _owed_and_staked(tuple(moved.items()))
        gone = self._stakes_going_back(staked, playing)
        told = {}
        for subject, now in ({**dict.fromkeys(self.told), **owed, **gone}).items():
            before = self.told.get(subject)
            if before and now is None:
                now = before.owing if _still_holds(subject, before, staked, playing) else _WITHDRAWN
            if before and before.owing == now and subject.purpose != STRUCK:
                told[subject] = before
            elif subject in gone:
                told[subject] = _handing_back(subject, gone[subject], before, seq)
            elif before and subject.purpose == STRUCK:
                told[subject] = before
            elif now:
                told[subject] = _replacing(before, now, seq)
        return Calls(told)

    def _stakes_going_back(
        self, staked: Collection[WagerOnHand], playing: Collection[int]
    ) -> dict[Subject, Owing]:
        back: Counter[Subject] = Counter()
        for route, amount in self.handed_back.items():
            if route.destination == POT:
                back[Subject(route.staked, STRUCK if route.seat in playing else OUT)] += amount
            elif route.staked not in staked:
                back[Subject(route.staked)] += amount
            elif route.reason != "bet":  # A corrected bet was always so on the felt.
                back[Subject(route.staked, STRUCK)] += amount
        for subject, told in self.told.items():
            out = Subject(subject.staked, OUT)
            if out in back and subject.purpose in _FROM_THE_POT and told.owing.verb == "return":
                back[out] -= told.owing.amount  # That much is called already.
        return {subject: Owing("return", amount) for subject, amount in back.items() if amount > 0}


_WITHDRAWN = Owing("withdrawn", 0)


@lru_cache(maxsize=1)  # It is asked whether to call, and then what.
def _owed_and_staked(
    moved: tuple[tuple[Route, int], ...],
) -> tuple[Mapping[Subject, Owing], Collection[WagerOnHand]]:
    return owing(dict(moved)), {route.staked for route, _ in moved}


def owing(moved: Moved) -> dict[Subject, Owing]:
    """The call for each share of a pot, and for each wager that is settled."""
    owed = {}
    on_felt: Counter[WagerOnHand] = Counter()
    from_tray: Counter[WagerOnHand] = Counter()
    returned: Counter[WagerOnHand] = Counter()
    for route, amount in moved.items():
        if route.source == POT:
            verb = _FROM_THE_POT.get(route.reason, "pay")
            owed[Subject(route.staked, route.reason)] = Owing(verb, amount)
        elif route.destination != POT and route.reason not in ASIDE:
            staked = route.staked
            on_felt[staked] += amount * route.into(bet_account(route.seat))
            from_tray[staked] -= amount * route.into(TRAY)
            if route.reason == "void":
                returned[staked] += amount
    for staked, left in on_felt.items():
        if not left:
            owed[Subject(staked)] = _settlement(from_tray[staked], returned[staked])
    return owed


def _settlement(from_tray: int, returned: int) -> Owing:
    if returned:
        return Owing("return", returned)
    if from_tray == 0:
        return Owing("push", 0)
    return Owing("pay" if from_tray > 0 else "take", abs(from_tray))


def _still_holds(
    subject: Subject, told: Told, staked: Collection[WagerOnHand], playing: Collection[int]
) -> bool:
    """A stake that went back leaves no transfer behind, but its call stays."""
    if told.owing.verb != "return":
        return False
    if subject.purpose in _FROM_THE_POT:
        return subject.staked.wager.seat not in playing
    return bool(subject.purpose) or subject.staked not in staked


def _handing_back(subject: Subject, now: Owing, before: Told | None, seq: int) -> Told:
    if subject.purpose != STRUCK:
        return replace(_replacing(before, now, seq), stake_only=True)
    if before and before.due:
        return Told(Owing("return", before.owing.amount + now.amount), seq, before.owing)
    return Told(now, seq)


def _replacing(before: Told | None, now: Owing, seq: int) -> Told:
    if before is None:
        return Told(now, seq)
    if not before.owing.amount:
        # A push or a withdrawal moved no chips, but it said to undo the call before it.
        older = before.older if before.due else ()
        return Told(now, seq, before.earlier, was_withdrawn=True, older=older)
    # One ruling may follow another before the dealer has touched a chip.
    standing = before.replaced if before.due else ()
    return Told(now, seq, before.owing, older=tuple(one for one in standing if one != before.owing))
