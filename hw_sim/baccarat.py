"""An Angel Eye that runs baccarat itself. Written from the protocol, not from the driver."""

from hw_sim.deck import RANKS
from hw_sim.encoders import AngelEye

PLAYER, BANKER = 0x80, 0x90  # A position byte adds the card's number.
OUTSIDE_PLAY, FIRST_CARD, BURN_COUNT = 0xA0, 0xC0, 0xD0
NO_VALUE = 0x80
UNREADABLE, OVERDRAW = 0x81, 0x82
PLAYER_WINS, TIE, BANKER_WINS, FORCED_END = 0x90, 0xA0, 0xC0, 0xF0
PLAYER_PAIR, BANKER_PAIR = 1, 2


def _count(cards: list[str]) -> int:
    return sum(min(RANKS.index(card[0]) + 1, 10) for card in cards) % 10


def _next_hand(player: list[str], banker: list[str]) -> int | None:
    if len(banker) < 2:
        return PLAYER if len(player) == len(banker) else BANKER
    if len(banker) == 3 or max(_count(player[:2]), _count(banker)) >= 8:
        return None
    if len(player) == 2:
        return PLAYER if _count(player) < 6 else BANKER if _count(banker) < 6 else None
    third, has = _count(player[2:]), _count(banker)
    if has == 3:
        return None if third == 8 else BANKER
    return BANKER if has < 3 or 2 * (has - 3) <= third <= 7 else None


class AngelEyeBaccarat(AngelEye):
    """With `withholds`, a coup's values all come after its last card, just before the result."""

    def __init__(self, withholds: bool) -> None:
        super().__init__()
        self.lies_next = False  # The next result is wrong.
        self._withholds = withholds
        self._new_shoe = True
        self._burns_left = 0
        self._hands: dict[int, list[str]] = {PLAYER: [], BANKER: []}
        self._unsent: dict[int, str] = {}  # Values, by position.
        self._carried: str | None = None

    @property
    def in_coup(self) -> bool:
        return bool(self._hands[PLAYER])

    @property
    def coup_is_drawn(self) -> bool:
        return _next_hand(self._hands[PLAYER], self._hands[BANKER]) is None

    def card(self, card: str | None) -> list[bytes]:
        if card is None:
            raise ValueError("A shoe that runs the game needs each card's value.")
        return self._draw(card, told=not self._withholds, told_later=self._withholds)

    def late_card(self, card: str) -> list[bytes]:
        return self._draw(card, told=False, told_later=True)

    def unreadable(self, card: str) -> list[bytes]:
        """The dealer gives the shoe the value, but the host never hears it."""
        frames = self._report("E", UNREADABLE) + self._report("e", UNREADABLE)
        return frames + self._draw(card, told=False, told_later=False, readable=False)

    def overdraw(self, card: str, *, withdrawn: bool = False) -> list[bytes]:
        """Until the coup is drawn, a second card is just the next one."""
        if not self.coup_is_drawn:
            return self.card(card)
        frames = self._report("E", OVERDRAW) + self._report("d", OUTSIDE_PLAY, NO_VALUE)
        if withdrawn:
            frames += self._report("i", PLAYER + 1, self._value(card))
        else:
            self._carried = card
        return frames + self._report("e", OVERDRAW)

    def afterwards(self) -> list[bytes]:
        if not self.coup_is_drawn:
            return []
        frames = []
        for position, card in self._unsent.items():
            frames += self._report("I", position, self._value(card))
        return frames + self._end(self._result())

    def force_end(self) -> list[bytes]:
        return self._end(FORCED_END) if self.in_coup else []

    def start(self) -> list[bytes]:
        self._clear()
        self._carried = None
        return super().start()

    def shuffled(self) -> None:
        self._clear()
        self._new_shoe, self._burns_left, self._carried = True, 0, None

    def part_dealt(self) -> None:
        self._new_shoe = False

    def _draw(
        self, card: str, *, told: bool, told_later: bool, readable: bool = True
    ) -> list[bytes]:
        if self._new_shoe:
            self._new_shoe, self._burns_left = False, _count([card]) or 10
            first = self._report("D", FIRST_CARD, self._value(card) if readable else NO_VALUE)
            return first + self._report("D", BURN_COUNT + self._burns_left, NO_VALUE)
        if self._burns_left:
            self._burns_left -= 1
            return self._report("D", BURN_COUNT + self._burns_left, NO_VALUE)
        frames = self.afterwards()
        if self._carried:
            position = self._lay(self._carried)
            self._unsent[position], self._carried = self._carried, None
            value = NO_VALUE if self._withholds else self._value(self._unsent.pop(position))
            frames += self._report("R", position, value)
        position = self._lay(card)
        if told_later:
            self._unsent[position] = card
        return frames + self._report("D", position, self._value(card) if told else NO_VALUE)

    def _lay(self, card: str) -> int:
        hand = _next_hand(self._hands[PLAYER], self._hands[BANKER]) or PLAYER
        self._hands[hand].append(card)
        return hand + len(self._hands[hand])

    def _result(self) -> int:
        player, banker = self._hands[PLAYER], self._hands[BANKER]
        lead = _count(player) - _count(banker)
        result = TIE if lead == 0 else PLAYER_WINS if lead > 0 else BANKER_WINS
        if self.lies_next:
            result, self.lies_next = PLAYER_WINS if lead <= 0 else BANKER_WINS, False
        for hand, pair in ((player, PLAYER_PAIR), (banker, BANKER_PAIR)):
            if hand[0][0] == hand[1][0]:
                result |= pair
        return result

    def _end(self, result: int) -> list[bytes]:
        self._clear()
        return self._report("G", result)

    def _clear(self) -> None:
        self._hands, self._unsent = {PLAYER: [], BANKER: []}, {}
