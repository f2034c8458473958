"""Whether other tools can play an exported hand.

They ignore `_rules`, and know only F7S: fixed limits and a bring-in. The details here are those of
PokerKit, which is the format's own parser.
"""

from tablemgr.audit.games.stud.hand import Hand
from tablemgr.audit.games.stud.phh.play import Replay, UnknownCard
from tablemgr.audit.games.stud.phh.read import Action, read_history
from tablemgr.audit.script import Illegal
from tablemgr.files import Section, parse_toml
from tablemgr.refusal import BadInput

# Where F7S is played otherwise than under the tournament preset.
F7S_RULES = {"board_tie": "position"}


def why_not_standard(text: str) -> str | None:
    """The words are the same for every hand with one cause, so that they can be counted."""
    fields = parse_toml(text, "The export")
    if fields["_rules"]["opening"] != "bring-in":
        return "the high card opens, and F7S has a bring-in"
    if fields["_rules"]["spread"]:
        return "the limits are spread, and those of F7S are fixed"
    if fields["bring_in"] >= fields["small_bet"]:
        return "the bring-in is a full bet"
    if fields.get("_interrupted"):
        return "PHH cannot express a ruling, a tip or an overridden stack"
    try:
        return _why_not_played(Section(fields | {"_rules": F7S_RULES}, "The export"))
    except (BadInput, Illegal, UnknownCard):
        return "a move or a card is not legal in F7S"


def _why_not_played(fields: Section) -> str | None:
    history = read_history(0, fields, preset=None, chip=None)
    replay = Replay(history)
    hand = replay.hand
    for action in history.actions:
        if why := _odd_move(hand, action):
            return why
        replay.play(action)
    replay.finish()
    if hand.showdown and any(replay.cards[at] is None for one in hand.live for at in one.cards):
        return "the winner's cards are unknown: export with --unshown"
    return None


def _odd_move(hand: Hand, action: Action) -> str | None:
    """Legal at a table, but not in F7S."""
    seat, betting = hand.turn, hand.betting
    if not (seat and betting):
        return None
    brought_in = hand.street == 0 and betting.to_call == hand.rules.bring_in
    if action.verb == "cbr" and betting.to_call % betting.sizes[0] and not brought_in:
        return "a raise follows an all-in for less than a full wager"
    if hand.street == 0 and not any(one.bet for one in hand.seats):
        if action.verb not in ("pb", "cbr"):
            return "the low card is all in, and the next player folds"
        if seat.stack < betting.to_call:
            return "the bring-in is all in for less"
    return None
