"""A hand as it lies on the table."""

from typing import Literal

from tablemgr.games.protocol import DEALER, Felt, FeltCard, Hand, Payout, Pot
from tablemgr.games.stud import pots
from tablemgr.games.stud.hand import StudHand
from tablemgr.games.stud.player import Player
from tablemgr.games.stud.ranking import best_five, hand_name
from tablemgr.games.stud.rules import STREET_NAMES
from tablemgr.money import money

_OUT = {"folded": "Folded", "mucked": "Mucked", "dead": "Dead hand", "void": "Void"}


def felt(hand: StudHand) -> Felt:
    over = hand.need is None
    hands = [_seat(hand, hand.at[seat]) for seat in sorted(hand.at)]
    if hand.community:
        hands.append(_community(hand))
    return Felt(
        hands=tuple(hands),
        pots=() if over else _pots(hand),
        payouts=_payouts(hand) if over else (),
        stage=STREET_NAMES[hand.street] if hand.showdown is None else "Showdown",
    )


def _is_tabled(hand: StudHand, player: Player) -> bool:
    return player.shown and player.state == "live" and hand.faces.keys() >= set(player.cards)


def _playing(hand: StudHand, player: Player) -> list[int]:
    """The ids of its best five, once it has shown."""
    if not _is_tabled(hand, player):
        return []
    ids = player.cards + hand.community
    return [ids[place] for place in best_five(hand.values(ids))]


def _cards(
    hand: StudHand, ids: list[int], marked: list[int], mark: Literal["best", "discarded"]
) -> tuple[FeltCard, ...]:
    return tuple(FeltCard(id_, hand.faces.get(id_), mark if id_ in marked else "") for id_ in ids)


def _seat(hand: StudHand, player: Player) -> Hand:
    cards = _cards(hand, player.cards, _playing(hand, player), "best")
    cards += _cards(hand, player.replaced, player.replaced, "discarded")
    return Hand(player.seat, cards, _note(hand, player), player.bet, player.state == "live")


def _note(hand: StudHand, player: Player) -> str:
    if player.state != "live":
        return _OUT[player.state]
    if _is_tabled(hand, player):
        return hand_name(hand.values(player.cards + hand.community))
    if hand.need is None:
        return "Wins unseen"
    if not player.stack:
        return "All-in"
    if hand.betting and (early := hand.betting.waiting.get(player)):
        amount = f" {money(early.amount)}" if early.amount else ""
        return f"Out of turn: {early.action}{amount}"
    if player.last == "open" and hand.rules.opening == "bring-in":
        return "Bring-in"
    return player.last.capitalize()


def _community(hand: StudHand) -> Hand:
    winners = [award.player for award in hand.awards if award.pot == 0]
    playing = [card for winner in winners for card in _playing(hand, winner)]
    return Hand(DEALER, _cards(hand, hand.community, playing, "best"), "Community card")


def _pot_name(number: int, pot_count: int) -> str:
    if number:
        return f"Side pot {number}"
    return "Main pot" if pot_count > 1 else "Pot"


def _pots(hand: StudHand) -> tuple[Pot, ...]:
    """The chips in the middle. This street's bets are still in front of their seats."""
    gathered = {player: player.total - player.bet for player in hand.players}
    layers = pots.layers(gathered)
    middle = [
        Pot(
            _pot_name(number, len(layers)), pot.amount, tuple(sorted(p.seat for p in pot.claimants))
        )
        for number, pot in enumerate(layers)
    ]
    at_stake = pots.matched(gathered)
    middle += [
        Pot("Uncalled", amount - at_stake, (player.seat,))
        for player, amount in gathered.items()
        if amount > at_stake
    ]
    return tuple(middle)


def _payouts(hand: StudHand) -> tuple[Payout, ...]:
    payouts = []
    for paid in hand.payments:
        if paid.reason == "void":
            payouts.append(Payout(paid.seat, "return", paid.amount, 0, "Void", at_once=True))
        elif paid.reason == "uncalled":
            payouts.append(Payout(paid.seat, "return", paid.amount, 0, "Uncalled bet"))
        elif paid.reason == "rake":
            payouts.append(Payout(DEALER, "rake", paid.amount, 0, "Rake"))
    pot_count = len(pots.layers(hand.totals()))
    for award in hand.awards:
        why = _pot_name(award.pot, pot_count)
        if award.ways > 1:
            why += f", split {award.ways} ways{', with an odd chip' if award.odd_chip else ''}"
        why += f": {_note(hand, award.player)}"
        payouts.append(Payout(award.player.seat, "pay", award.amount, 0, why))
    return tuple(payouts)
