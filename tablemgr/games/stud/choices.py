"""What the dealer is asked, and the moves that answer it, in words."""

from tablemgr.games.protocol import DEALER, Amounts, Choice, Draw, Move, Option
from tablemgr.games.stud.betting import Betting
from tablemgr.games.stud.hand import StudHand
from tablemgr.games.stud.player import Player
from tablemgr.money import money

PHRASES = {
    "open": "{who} opens",
    "check": "{who} checks",
    "call": "{who} calls",
    "fold": "{who} folds",
    "bet": "{who} bets {amount}",
    "raise": "{who} raises to {amount}",
    "show": "{who} shows",
    "muck": "{who} mucks",
    "reshuffle": "{who} shuffles the burns back",
    "tip": "{who} tips {amount}",
    "all-in": "{who} is all-in for {amount}",
    "early-check": "{who} checks out of turn",
    "early-call": "{who} calls out of turn",
    "early-fold": "{who} folds out of turn",
    "early-bet": "{who} makes it {amount} out of turn",
    "expose-first": "{who}'s first card was exposed",
    "expose-second": "{who}'s second card was exposed",
    "expose-seventh": "{who}'s seventh card was exposed",
    "dead": "{who}'s hand is dead",
}


def prompt(hand: StudHand) -> str:
    need = hand.need
    if need is None:
        return "The hand is over"
    if isinstance(need, Draw):
        if need.to == "seat":
            return f"Card to seat {need.seat}, face {'up' if need.face_up else 'down'}"
        return "Burn a card" if need.to == "burn" else "Community card, face up"
    if not isinstance(need, Choice):
        return f"Turn up seat {hand.turning[0][0].seat}'s card"
    if need.seat == DEALER:
        return "Shuffle the burns back into the stub"
    player = hand.at[need.seat]
    if hand.betting is None:
        return f"Seat {player.seat} to show{' or muck' if hand.may_muck(player) else ''}"
    to_call = money(hand.betting.to_call)
    if player is hand.betting.opener:
        verb = "bring in" if hand.rules.opening == "bring-in" else "open"
        return f"Seat {player.seat} to {verb} for {to_call}"
    owed = hand.betting.to_call - player.bet
    if owed and player.bet:
        return f"Seat {player.seat} to act: {money(owed)} more to call {to_call}"
    return f"Seat {player.seat} to act: {to_call if owed else 'nothing'} to call"


def options(hand: StudHand) -> list[Option]:
    if not isinstance(hand.need, Choice):
        return []
    seat = hand.need.seat
    if seat == DEALER:
        return [Option("Burns shuffled back", Move(DEALER, "reshuffle"))]
    if hand.betting:
        return betting_options(hand.betting, hand.at[seat])
    actions = ("show", "muck") if hand.may_muck(hand.at[seat]) else ("show",)
    return [Option(action.capitalize(), Move(seat, action)) for action in actions]


def betting_options(betting: Betting, player: Player) -> list[Option]:
    stay, *others = betting.plain_actions(player)
    words = {"check": "Check", "call": "Call", "open": "Open for"}[stay]
    if stay == "open" and betting.rules.opening == "bring-in":
        words = "Bring in"
    if stay != "check":
        words = _label(words, min(betting.to_call, player.reach), player)
    return [
        Option(words, Move(player.seat, stay)),
        *_wager_options(betting, player),
        *(Option(action.capitalize(), Move(player.seat, action)) for action in others),
    ]


def expected(offered: list[Option]) -> str:
    """The options as the end of a sentence: "call 20, raise to 40 or fold"."""
    ranged = next((option for option in offered if option.amounts), None)
    phrases = []
    for option in offered:
        phrase = option.label.lower().replace("all-in", "go all-in for")
        if option.amounts:
            least, most = money(option.amounts.least), money(option.amounts.most)
            step = money(option.amounts.step)
            phrases.append(f"{phrase.rstrip('…')} between {least} and {most} in steps of {step}")
        elif ranged is None or option.move.amount is None:
            phrases.append(phrase)
    *rest, last = phrases
    return f"{', '.join(rest)} or {last}" if rest else last


def _wager_options(betting: Betting, player: Player) -> list[Option]:
    word = betting.wager_word(player)
    action, words = ("bet", "Bet") if word == "bet" else ("raise", f"{word.capitalize()} to")
    totals = betting.totals(player)
    ready = {*totals[:1], *totals[-1:]}
    if all_in := betting.short_all_in(player):
        ready.add(all_in)
    offered = [
        Option(_label(words, total, player), Move(player.seat, action, total))
        for total in sorted(ready)
    ]
    if len(totals) > 2:
        amounts = Amounts(totals[0], totals[-1], totals.step)
        offered.append(Option(f"{words}…", Move(player.seat, action), amounts))
    return offered


def _label(words: str, total: int, player: Player) -> str:
    return f"{'All-in' if total == player.reach else words} {money(total)}"
