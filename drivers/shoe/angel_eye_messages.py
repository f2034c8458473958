"""What the Angel Eye's frames mean, and which draw each late value belongs to."""

from dataclasses import dataclass, replace

from drivers.shoe.codec import GARBLED, UNREAD
from drivers.shoe.reports import Position, Report, Result, Target, Winner

RANKS = dict(enumerate("A23456789TJQK", 1))
SUITS = dict(enumerate("dcsh", 1))
TARGETS: dict[int, Target] = {0: "player", 1: "banker", 2: "burn", 4: "first-card", 5: "burn-count"}
# 5 is Banker's win on six.
WINNERS: dict[int, Winner] = {1: "player", 2: "tie", 4: "banker", 5: "banker", 7: "forced-end"}
PLAYER_PAIR, BANKER_PAIR = 1, 2

OVERDRAW = 2
ERRORS = {
    1: "a card it could not read",
    2: "a card too many",
    3: "a button pressed out of turn",
    4: "a card pushed back",
    5: "a card pushed back",
    6: "a card with the wrong code",
    7: "a timeout",
}
# The words leave the payloads out: a baccarat result says something about the cards.
NOTICES = {
    "P": "The shoe is on standby.",
    "G": "The shoe finished a baccarat hand of its own.",
    "L": "The shoe's lock was used.",
    "M": "The shoe's presets were changed.",
    "R": "The shoe carried an overdrawn card over.",
    "i": "The shoe withdrew an overdrawn card.",
    "e": "The shoe's error was cleared.",
}
BURN_COUNT = "The shoe showed how many cards it would burn."
NO_NEWS = "The shoe gave no new value for a card."


@dataclass
class Draw:
    """One card that left the shoe."""

    known: bool = False
    # How many unread cards had left by then, itself included. None if the draw was not heard.
    unread_so_far: int | None = None


class Messages:
    """Make a new one when a frame is lost: no later value can be matched to an earlier draw."""

    def __init__(self) -> None:
        self._unread_so_far = 0
        self._draws: dict[int, Draw] = {}  # By position byte.
        self._overdrawn: Draw | None = None

    def read(self, letter: str, payload: bytes) -> list[Report]:
        first = payload[0] if payload else 0
        position = _position(first)
        card = _card(payload[1]) if len(payload) == 2 else None
        match letter, len(payload):
            case "D", _ if position and position.target == "burn-count":
                return [Report("notice", card, BURN_COUNT, position=position)]
            case "D", 2:
                self._draws[first], self._overdrawn = self._draw(card), None
                return [replace(_drawn(card), position=position)]
            case "d", 2:
                draw = self._draw(card)
                # Of two cards drawn outside play, nothing says which one a later frame means.
                self._overdrawn = Draw() if self._overdrawn else draw
                return [replace(_drawn(card), event="drawn-outside")]
            case "I", 2:
                value = self._value(self._draws.setdefault(first, Draw()), card, position)
                return value or [Report("notice", detail=NO_NEWS, position=position)]
            case "R", 2:
                draw = self._draws[first] = self._take_overdrawn()
                carried = Report(
                    "notice", detail=NOTICES[letter], position=position, event="carried"
                )
                return [carried, *self._value(draw, card, position)]
            case "i", 2:
                withdrawn = Report("notice", detail=NOTICES[letter], event="withdrawn")
                return [withdrawn, *self._value(self._take_overdrawn(), card, None)]
            case "G", 1:
                return [Report("notice", detail=NOTICES[letter], result=_result(first))]
            case "C", _:
                return [Report("cut-card", detail="The cut card came out.")]
            case "E", _:
                cause = ERRORS.get(first & 0x3F, "an error")
                alarm = Report("alarm", detail=f"The shoe reports {cause}.")
                return [replace(alarm, event="overdraw") if first & 0x3F == OVERDRAW else alarm]
        return [Report("notice", detail=NOTICES[letter]) if letter in NOTICES else GARBLED]

    def _draw(self, card: str | None) -> Draw:
        if card:
            return Draw(known=True)
        self._unread_so_far += 1
        return Draw(unread_so_far=self._unread_so_far)

    def _take_overdrawn(self) -> Draw:
        draw, self._overdrawn = self._overdrawn, None
        return draw or Draw()

    def _value(self, draw: Draw, card: str | None, position: Position | None) -> list[Report]:
        """Each card's value is reported once."""
        if card is None or draw.known:
            return []
        draw.known = True
        after = None if draw.unread_so_far is None else self._unread_so_far - draw.unread_so_far
        return [Report("card", card, late=True, unread_after=after, position=position)]


def _drawn(card: str | None) -> Report:
    return Report("card", card) if card else UNREAD


def _card(byte: int) -> str | None:
    rank, suit = RANKS.get(byte & 0x0F), SUITS.get(byte >> 4 & 7)
    return rank + suit if rank and suit else None


def _position(byte: int) -> Position | None:
    target = TARGETS.get(byte >> 4 & 7)
    return Position(target, byte & 0x0F) if target else None


def _result(byte: int) -> Result | None:
    winner = WINNERS.get(byte >> 4 & 7)
    return Result(winner, bool(byte & PLAYER_PAIR), bool(byte & BANKER_PAIR)) if winner else None
