"""The course of one hand: antes, five streets, the showdown and the payout."""

from collections.abc import Mapping, Sequence

from tablemgr.cards import Card
from tablemgr.games.protocol import DEALER, Choice, Draw, Move, Need, Payment, Reveal
from tablemgr.games.stud import order, pots
from tablemgr.games.stud.betting import Betting, has_open_pair
from tablemgr.games.stud.deck import Deck
from tablemgr.games.stud.player import Player, State
from tablemgr.games.stud.ranking import rank_and_suit, strength
from tablemgr.games.stud.rules import SEVENTH, THIRD, Rules
from tablemgr.journal.accounts import DROP, POT, seat_account
from tablemgr.journal.entries.play import Opening


class StudHand:
    """Its methods trust that a move is legal. After any change, `advance` finds the next need."""

    def __init__(
        self, rules: Rules, stacks: Mapping[int, int], first_seat: int, kept: Sequence[Opening]
    ) -> None:
        self.rules = rules
        self.kept = kept
        self.opened: list[Opening] = []
        self.acted_on = 0  # How many of those a move has followed.
        self._before_payout = 0
        # In position order, as is `live`.
        self.players = order.clockwise([Player(*seated) for seated in stacks.items()], first_seat)
        self.live = list(self.players)
        self.at = {player.seat: player for player in self.players}
        self.street = THIRD
        self.deck = Deck(rules.burns)
        self.faces: dict[int, Card] = {}  # By id, every card that has been face up.
        self.community: list[int] = []
        self.turning: list[tuple[Player, int]] = []  # Downcards whose values are to be asked for.
        self.betting: Betting | None = None
        self.showdown: list[Player] | None = None  # Those still to show, once betting is over.
        self.awards: list[pots.Award] = []
        self.payments: list[Payment] = []
        self.need: Need | None = None
        for player in self.players:
            self.put_in(player, min(rules.ante, player.stack), "ante")
        self.deck.plan(THIRD, [player.seat for player in self.live])
        self.advance()

    def take(self, card_id: int, card: Card | None) -> None:
        need = self.need
        if isinstance(need, Draw) and need.face_up == (card is not None):
            self.deck.draw(card_id)
            if need.to == "seat":
                player = self.at[need.seat]
                player.cards.append(card_id)
                if card:
                    player.board.append(card)
            elif need.to == "board":
                self.community.append(card_id)
        elif isinstance(need, Reveal) and need.card_id == card_id and card:
            player, _ = self.turning.pop(0)
            if self.street == THIRD:  # An exposed downcard, which becomes the upcard.
                player.board.append(card)
        else:
            raise ValueError(f"Card {card_id} does not answer {need}")
        if card:
            self.faces[card_id] = card
        self.advance()

    def advance(self) -> None:
        self.need = self._next_need()
        if self.need is None:
            self._settle()

    def act(self, betting: Betting, player: Player, move: Move) -> None:
        chips = betting.act(player, move)
        player.bet += chips
        self.put_in(player, chips, "bet")
        if move.action == "fold":
            self.drop_out(player, "folded")

    def show(self, player: Player) -> None:
        player.shown = True
        self.turning += [(player, card) for card in player.cards if card not in self.faces]
        if self.showdown:
            self.showdown.remove(player)

    def drop_out(self, player: Player, state: State) -> None:
        if player.state == "live":
            self.live.remove(player)
        player.state = state
        if self.deck.due:
            self.deck.skip(player.seat)
        if self.turning:
            self.turning = [card for card in self.turning if card[0] is not player]
        if self.showdown and player in self.showdown:
            self.showdown.remove(player)

    def clear_betting(self) -> None:
        self.betting = None
        for player in self.players:
            player.bet, player.last = 0, ""

    def may_muck(self, player: Player) -> bool:
        claims = (pot.claimants for pot in pots.layers(self.totals()))
        return self.rules.muck and [player] not in claims

    def put_in(self, player: Player, chips: int, reason: str) -> None:
        if chips:
            player.stack -= chips
            player.total += chips
            account = seat_account(player.seat)
            self.payments.append(Payment(account, POT, chips, reason, player.seat))

    def pay_out(self, player: Player, chips: int, reason: str) -> None:
        if chips:
            player.stack += chips
            account = seat_account(player.seat)
            self.payments.append(Payment(POT, account, chips, reason, player.seat))

    def totals(self) -> dict[Player, int]:
        return {player: player.total for player in self.players}

    def values(self, card_ids: list[int]) -> list[Card]:
        return [self.faces[card_id] for card_id in card_ids]

    def _next_need(self) -> Need | None:
        while len(self.live) > 1:
            if self.turning:
                return Reveal(self.turning[0][1])
            if self.deck.due:
                return self.deck.due[0]
            if self.showdown is not None:
                return Choice(self.showdown[0].seat) if self.showdown else None
            betting = self.betting or self._start_betting()
            player = betting.next_player()
            if player is None:
                self._end_street(betting)
            elif (early := betting.waiting.pop(player, None)) and betting.allows(player, early):
                self.act(betting, player, early)
            else:
                return Choice(player.seat)
        return None

    def _start_betting(self) -> Betting:
        opening = self._opening()
        self.opened.append(opening)
        place = self.live.index(self.at[opening.seat])
        players = self.live[place:] + self.live[:place]
        self.betting = Betting(self.rules, self.street, players, opening.open_pair)
        return self.betting

    def _opening(self) -> Opening:
        live_seats = [player.seat for player in self.live]
        for kept in self.kept:
            if kept.street == self.street and kept.seat in live_seats:
                return kept
        if self.street == THIRD:
            first = order.opener(self.rules, self.live)
        else:
            first = order.leader(self.rules, self.live, self.values(self.community))
        return Opening(self.street, first.seat, has_open_pair(self.rules, self.street, self.live))

    def _end_street(self, betting: Betting) -> None:
        self.clear_betting()
        if self.street < SEVENTH:
            self.street += 1
            self.deck.plan(self.street, [player.seat for player in self.live])
        else:
            at_stake = pots.matched(self.totals())
            self.showdown = order.clockwise(self.live, betting.aggressor.seat)
            self.showdown.sort(key=lambda player: -min(player.total, at_stake))

    def take_payout_back(self) -> None:
        for paid in self.payments[self._before_payout :]:
            if paid.seat != DEALER:
                self.at[paid.seat].stack -= paid.amount
        del self.payments[self._before_payout :]
        self.awards = []

    def _settle(self) -> None:
        self.clear_betting()
        self._before_payout = len(self.payments)
        totals = self.totals()
        at_stake = pots.matched(totals)
        for player in self.players:
            self.pay_out(player, max(0, player.total - at_stake), "uncalled")
        so_far = raked = 0
        for number, pot in enumerate(pots.layers(totals)):
            so_far += pot.amount
            rake = min(pots.rake(self.rules, so_far) - raked, pot.amount)
            raked += rake
            winners = self._winners(pot.claimants)
            self.awards += pots.split(number, pot.amount - rake, winners, self.rules.chip)
        if raked:
            self.payments.append(Payment(POT, DROP, raked, "rake", DEALER))
        for award in self.awards:
            self.pay_out(award.player, award.amount, "win")

    def _winners(self, claimants: list[Player]) -> list[Player]:
        """Those with the best hand, in the order in which odd chips go to them."""
        if len(claimants) == 1:
            return claimants
        hands = {p: strength(self.values(p.cards + self.community)) for p in claimants}
        best = max(hands.values())
        winners = [player for player in claimants if hands[player] == best]
        if self.rules.odd_chip == "suit":
            winners.sort(key=lambda p: max(map(rank_and_suit, self.values(p.cards))), reverse=True)
        return winners
