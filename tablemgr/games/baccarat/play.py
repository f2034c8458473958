"""One coup being dealt."""

from collections.abc import Sequence
from functools import lru_cache

from tablemgr.cards import Card
from tablemgr.games.baccarat import coup
from tablemgr.games.baccarat.coup import LOWEST_NATURAL, SIDES, Coup, Side, Total
from tablemgr.games.baccarat.rules import LABELS, Rules
from tablemgr.games.baccarat.settle import settle
from tablemgr.games.banked import VOIDED, BankedPlay, payouts, seat_voids
from tablemgr.games.protocol import (
    DEALER,
    VOID,
    Choice,
    Draw,
    Ending,
    Felt,
    FeltCard,
    Hand,
    Interruption,
    Lineup,
    Move,
    Need,
    Option,
    Result,
    Reveal,
    Stake,
)
from tablemgr.journal.wagers import Wager
from tablemgr.refusal import Refusal

SHOW: dict[Side, Move] = {side: Move(DEALER, f"show-{side}") for side in SIDES}
# On 0 to 2 Banker draws whatever Player's third card is, so that card may stay face down.
DRAW_UNSEEN = Move(DEALER, "draw-banker")


class BaccaratPlay(BankedPlay):
    def __init__(self, rules: Rules, lineup: Lineup) -> None:
        self._rules = rules
        self._bets = lineup.amounts
        self._playing = list(lineup.seats)  # Without those that are void.
        self._hands: dict[Side, list[FeltCard]] = {"player": [], "banker": []}
        self._showing: Side | None = None
        self._draws_unseen = False
        self._coup: Coup | None = None
        self._stakes: tuple[Stake, ...] | None = _open_stakes(lineup)
        self._need = self._next_need()

    @property
    def need(self) -> Need | None:
        return self._need

    def take(self, card_id: int, card: Card | None) -> None:
        for side, cards in self._hands.items():
            if isinstance(self._need, Draw) and self._need.hand == side:
                cards.append(FeltCard(card_id, card))
            elif side == self._showing:
                cards[:] = [FeltCard(card_id, card) if one.id == card_id else one for one in cards]
        self._go_on()

    def move(self, move: Move) -> None:
        if move == Move(move.seat, VOID) and move.seat in self._playing:
            self._playing.remove(move.seat)
            self._stakes = None
        elif move not in [option.move for option in self.options()]:
            raise Refusal(f"That is not possible now. {self.prompt()}")
        elif move == DRAW_UNSEEN:
            self._draws_unseen = True
        else:
            self._showing = "player" if move == SHOW["player"] else "banker"
        self._go_on()

    def _go_on(self) -> None:
        if self._showing and not self._hidden(self._showing):
            self._showing = None
        self._need = self._next_need()
        if self._need is None and self._coup is None:
            self._coup = Coup(*(Total.of(self._seen(side)) for side in SIDES))
            self._stakes = None

    # The drawing rules. They look only at cards that have been shown.

    def _next_need(self) -> Need | None:
        player, banker = self._hands["player"], self._hands["banker"]
        if self._showing:
            return Reveal(self._hidden(self._showing)[0].id)
        if len(banker) < 2:
            return self._draw("player" if len(player) == len(banker) else "banker")
        if due := self._third_card():
            return due
        hidden = [side for side in SIDES if self._hidden(side)]
        return Choice(DEALER, hand=hidden[0]) if hidden else None

    def _third_card(self) -> Draw | Choice | None:
        """A card that is due, or the showing on which one depends. None if no more can come."""
        first_two = {side: self._seen(side)[:2] for side in SIDES}
        known = {side: coup.points(cards) for side, cards in first_two.items() if len(cards) == 2}
        if any(points >= LOWEST_NATURAL for points in known.values()):
            return None
        for side in SIDES:
            if side not in known:
                return Choice(DEALER, by_drawing=SHOW[side], hand=side)
        if len(self._hands["banker"]) == 3:
            return None
        if not coup.player_draws(known["player"]):
            return self._draw("banker") if coup.banker_draws(known["banker"], None) else None
        if len(self._hands["player"]) == 2:
            return self._draw("player")
        return self._after_players_third(known["banker"])

    def _after_players_third(self, banker: int) -> Draw | Choice | None:
        third = self._hands["player"][2].card
        values = [coup.VALUES[third[0]]] if third else range(10)
        draws = {coup.banker_draws(banker, value) for value in values}
        if draws == {False}:
            return None
        if third or self._draws_unseen:
            return self._draw("banker")
        return Choice(DEALER, DRAW_UNSEEN if draws == {True} else SHOW["player"], hand="player")

    def _draw(self, side: Side) -> Draw:
        return Draw("board", face_up=self._rules.dealt == "face-up", hand=side)

    def _seen(self, side: Side) -> list[Card]:
        return [one.card for one in self._hands[side] if one.card]

    def _hidden(self, side: Side) -> list[FeltCard]:
        return [one for one in self._hands[side] if one.card is None]

    # What the dealer is told and offered

    def prompt(self) -> str:
        match self._need:
            case Draw(hand=side) if len(self._hands["banker"]) < 2:
                return f"Card to {LABELS[side]}"
            case Draw(hand=side):
                drawing: Side = "player" if side == "player" else "banker"
                return f"{LABELS[side]} draws on {coup.points(self._seen(drawing))}"
            case Choice():
                return self.options()[0].label
        return self._coup.call() if self._coup else "Show the hand"

    def options(self) -> Sequence[Option]:
        if not isinstance(self._need, Choice):
            return ()
        shows = [
            Option(f"Show {LABELS[side]}'s {'hand' if len(hidden) > 1 else 'card'}", SHOW[side])
            for side in SIDES
            if (hidden := self._hidden(side))
        ]
        if self._need.by_drawing == DRAW_UNSEEN:
            return (*shows, Option("Card to Banker first", DRAW_UNSEEN))
        return shows

    def interruptions(self) -> Sequence[Interruption]:
        return seat_voids(self._playing)

    def felt(self) -> Felt:
        hands = tuple(self._hand(side) for side in SIDES)
        stakes = self.stakes()
        if (ended := self._coup) is None:
            return Felt(hands, stakes, payouts=payouts(stakes))
        losers_first = sorted(payouts(stakes), key=lambda payout: payout.verb != "take")
        ending = Ending(ended.winner, ended.marks, ended.call())
        return Felt(hands, stakes, payouts=tuple(losers_first), stage=ending.call, ending=ending)

    def _hand(self, side: Side) -> Hand:
        seen, cards = self._seen(side), tuple(self._hands[side])
        note = str(coup.points(seen)) if len(seen) >= 2 and not self._hidden(side) else ""
        beaten = self._coup is not None and self._coup.winner not in (side, "tie")
        return Hand(DEALER, cards, note, live=not beaten, name=side)

    def stakes(self) -> tuple[Stake, ...]:
        # They change only with a void and at the end, and a full table has some seventy.
        if self._stakes is None:
            self._stakes = tuple(
                Stake(wager, (("bet", bet),), self._result(wager, bet)) for wager, bet in self._bets
            )
        return self._stakes

    def _result(self, wager: Wager, bet: int) -> Result | None:
        if wager.seat not in self._playing:
            return VOIDED
        if self._coup is None:
            return None
        return settle(self._rules, self._coup, wager.spot, bet, for_dealer=wager.for_dealer)


@lru_cache(maxsize=4)  # The very same stakes for each card, which later caches compare at once.
def _open_stakes(lineup: Lineup) -> tuple[Stake, ...]:
    return tuple(
        Stake(wager, (("bet", bet),), None if wager.seat in lineup.seats else VOIDED)
        for wager, bet in lineup.amounts
    )
