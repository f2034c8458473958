"""Moves made out of turn: the dealer's corrections and the supervisor's rulings.

Each kind lists its options for a seat, and a move is legal just if it is one of them.
"""

from collections.abc import Callable
from typing import NamedTuple

from tablemgr.games.protocol import VOID, Amounts, Choice, Interruption, Move, Option, Payment
from tablemgr.games.stud.choices import betting_options
from tablemgr.games.stud.deck import downcard, upcard
from tablemgr.games.stud.hand import StudHand
from tablemgr.games.stud.player import Player
from tablemgr.games.stud.rules import SEVENTH, THIRD
from tablemgr.journal.accounts import DRIFT, TIPS, seat_account
from tablemgr.money import MAX_AMOUNT, money
from tablemgr.refusal import Refusal

AFTER_THE_END = ("dead", VOID)  # A foul hand may be found only when it is turned up.


class Kind(NamedTuple):
    title: str
    actions: tuple[str, ...]
    needs_supervisor: bool
    condition: str  # For a refusal.
    offer: Callable[[StudHand, Player], list[Option]]
    apply: Callable[[StudHand, Player, Move], None]


def available(hand: StudHand) -> list[Interruption]:
    players = [hand.at[seat] for seat in sorted(hand.at)]
    return [
        Interruption(kind.title, offered, kind.needs_supervisor)
        for kind in KINDS
        if hand.need is not None or kind.actions[0] in AFTER_THE_END
        if (offered := tuple(option for player in players for option in kind.offer(hand, player)))
    ]


def interrupt(hand: StudHand, move: Move) -> None:
    player = hand.at.get(move.seat)
    if player is None:
        seats = ", ".join(map(str, sorted(hand.at)))
        raise Refusal(f"Seat {move.seat} is not in this hand: the seats dealt in are {seats}")
    kind = BY_ACTION[move.action]
    offered = kind.offer(hand, player)
    if not any(_answers(move, option) for option in offered):
        if not offered:
            raise Refusal(f"Not for seat {move.seat} now: {kind.condition}")
        raise Refusal(f"Expected {' or '.join(map(_describe, offered))}")
    if hand.need is None:
        hand.take_payout_back()
    kind.apply(hand, player, move)
    hand.advance()


def _answers(move: Move, option: Option) -> bool:
    if option.amounts is None or move.amount is None:
        return option.amounts is None and move == option.move
    least, most, step = option.amounts.least, option.amounts.most, option.amounts.step
    return move.action == option.move.action and move.amount in range(least, most + 1, step)


def _describe(option: Option) -> str:
    if option.amounts is None:
        return f'"{option.label}"'
    least, most, step = option.amounts.least, option.amounts.most, option.amounts.step
    return f"an amount from {money(least)} to {money(most)} in steps of {money(step)}"


def _for_seat(player: Player, action: str, amounts: Amounts | None = None) -> list[Option]:
    return [Option(f"Seat {player.seat}", Move(player.seat, action), amounts)]


def _offer_tip(hand: StudHand, player: Player) -> list[Option]:
    chip = hand.rules.chip
    # Tipping its last chip would let a live seat reach the showdown without calling.
    most = player.stack - chip if player.state == "live" else player.stack
    return _for_seat(player, "tip", Amounts(chip, most, chip)) if most >= chip else []


def _tip(hand: StudHand, player: Player, move: Move) -> None:
    amount = move.amount or 0
    player.stack -= amount
    hand.payments.append(Payment(seat_account(player.seat), TIPS, amount, "tip", player.seat))


def _offer_all_in(hand: StudHand, player: Player) -> list[Option]:
    if player.state != "live" or hand.showdown is not None:
        return []
    chip = hand.rules.chip
    least = player.bet if player.total else chip
    label = f"Seat {player.seat}'s whole bet on this street, with what is already out"
    return [Option(label, Move(player.seat, "all-in"), Amounts(least, MAX_AMOUNT, chip))]


def _all_in(hand: StudHand, player: Player, move: Move) -> None:
    amount = move.amount or 0
    if drift := amount - player.reach:
        account = seat_account(player.seat)
        source, destination = (DRIFT, account) if drift > 0 else (account, DRIFT)
        hand.payments.append(Payment(source, destination, abs(drift), "drift", player.seat))
        player.stack += drift
    betting = hand.betting
    if betting and player.stack and hand.need == Choice(player.seat):
        if amount <= betting.to_call:
            meant = Move(player.seat, "open" if player is betting.opener else "call")
        else:
            meant = Move(player.seat, "bet", amount)
        if betting.allows(player, meant):
            hand.act(betting, player, meant)
    _restart_if_unopened(hand)


def _restart_if_unopened(hand: StudHand) -> None:
    """With an amount to call but no chips out, the opener or the only bettor may be gone."""
    betting = hand.betting
    if not betting or not betting.to_call or any(player.bet for player in hand.players):
        return
    if not (betting.opener and betting.must_act(betting.opener)):
        hand.clear_betting()


def _offer_early(hand: StudHand, player: Player) -> list[Option]:
    betting = hand.betting
    if not betting or not betting.must_act(player) or player in betting.waiting:
        return []
    if player is betting.players[betting.turn]:
        return []
    offered = []
    for option in betting_options(betting, player):
        action = "early-" + option.move.action.replace("raise", "bet")
        move = Move(player.seat, action, option.move.amount)
        offered.append(Option(f"Seat {player.seat}: {option.label}", move, option.amounts))
    return offered


def _early(hand: StudHand, player: Player, move: Move) -> None:
    if hand.betting:
        action = move.action.removeprefix("early-")
        hand.betting.waiting[player] = Move(player.seat, action, move.amount)


def _offer_downcard(hand: StudHand, player: Player) -> list[Option]:
    if hand.street != THIRD or upcard(player.seat) not in hand.deck.due:
        return []
    return [
        Option(f"Seat {player.seat}: {which} card", Move(player.seat, f"expose-{which}"))
        for which in ("first", "second")[: len(player.cards)]
    ]


def _expose_downcard(hand: StudHand, player: Player, move: Move) -> None:
    hand.turning.append((player, player.cards[0 if move.action == "expose-first" else 1]))
    hand.deck.due[hand.deck.due.index(upcard(player.seat))] = downcard(player.seat)


def _offer_seventh(hand: StudHand, player: Player) -> list[Option]:
    if player.state != "live" or hand.showdown is not None or len(player.cards) != SEVENTH:
        return []
    exposed = player.cards[-1] in hand.faces or (player, player.cards[-1]) in hand.turning
    return [] if exposed else _for_seat(player, "expose-seventh")


def _expose_seventh(hand: StudHand, player: Player, move: Move) -> None:
    hand.turning.append((player, player.cards[-1]))
    betting_remains = hand.betting or sum(1 for other in hand.live if other.stack) > 1
    if betting_remains and hand.deck.has_spare():
        player.replaced.append(player.cards.pop())
        hand.deck.due.append(downcard(player.seat))


def _offer_dead(hand: StudHand, player: Player) -> list[Option]:
    return _for_seat(player, "dead") if player.state == "live" and len(hand.live) > 1 else []


def _dead(hand: StudHand, player: Player, move: Move) -> None:
    hand.drop_out(player, "dead")
    _restart_if_unopened(hand)


def _offer_void(hand: StudHand, player: Player) -> list[Option]:
    return _for_seat(player, VOID) if player.state != "void" and hand.live != [player] else []


def _void(hand: StudHand, player: Player, move: Move) -> None:
    hand.pay_out(player, player.total, "void")
    player.total = player.bet = 0
    hand.drop_out(player, "void")
    _restart_if_unopened(hand)


KINDS = (
    Kind(
        title="Tip from a stack",
        actions=("tip",),
        needs_supervisor=False,
        condition="a tip needs chips in the stack, and a live seat must keep one",
        offer=_offer_tip,
        apply=_tip,
    ),
    Kind(
        title="All-in for another amount",
        actions=("all-in",),
        needs_supervisor=False,
        condition="the seat must be live, and the showdown not yet begun",
        offer=_offer_all_in,
        apply=_all_in,
    ),
    Kind(
        title="Action out of turn",
        actions=("early-check", "early-call", "early-fold", "early-bet"),
        needs_supervisor=False,
        condition="the seat's turn must be still to come, with no action waiting for it",
        offer=_offer_early,
        apply=_early,
    ),
    Kind(
        title="First or second card exposed",
        actions=("expose-first", "expose-second"),
        needs_supervisor=True,
        condition="one downcard can become the upcard, before the seat's third card is dealt",
        offer=_offer_downcard,
        apply=_expose_downcard,
    ),
    Kind(
        title="Seventh card exposed",
        actions=("expose-seventh",),
        needs_supervisor=True,
        condition="the seat must be live, with a seventh card face down, before the showdown",
        offer=_offer_seventh,
        apply=_expose_seventh,
    ),
    Kind(
        title="Dead hand",
        actions=("dead",),
        needs_supervisor=True,
        condition="only a live hand can be declared dead, and not the last one",
        offer=_offer_dead,
        apply=_dead,
    ),
    Kind(
        title="Void a seat",
        actions=(VOID,),
        needs_supervisor=True,
        condition="it is void already, or is the last live hand",
        offer=_offer_void,
        apply=_void,
    ),
)
BY_ACTION = {action: kind for kind in KINDS for action in kind.actions}
