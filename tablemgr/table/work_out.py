"""A round, worked out from its script."""

from msgspec import Struct
from msgspec.structs import replace

from tablemgr.games.protocol import Choice, Draw, Game, Move, MoveCard, Peek, Play, Reveal
from tablemgr.refusal import Refusal
from tablemgr.table.script import Dealt, Decision, Placement, Script, game_under


class Worked(Struct):
    """Cached and shared: callers must not change `play`."""

    play: Play
    placements: list[Placement]  # For the script's first cards; the rest are due to nobody yet.
    shown: list[Dealt]
    decisions: int = 0  # How many were legal, from the first.
    blocked: Dealt | None = None  # Face up by the rules, but unread or veiled.
    met_illegal: bool = False

    @property
    def over(self) -> bool:
        return self.play.need is None


class HeadStart:
    """A round played up to the card that it waits for, so that the card costs one step.

    The writer makes it while it is idle. It changes no result.
    """

    def __init__(self, script: Script) -> None:
        self.script = script
        self._played = [_play_through(script) for _ in range(_steps_of_next_card(script))]

    def take(self, script: Script) -> Worked | None:
        """Only for the same script with one more card, or a decision that drawing it made."""
        cards, decisions = len(self.script.cards), len(self.script.decisions)
        before = replace(script, cards=script.cards[:cards], decisions=script.decisions[:decisions])
        drawn = all(decision.drawn for decision in script.decisions[decisions:])
        return self._played.pop() if self._played and drawn and before == self.script else None


def work_out(script: Script, head_start: HeadStart | None = None) -> Worked:
    cache = vars(script)
    if "worked" not in cache:
        cache["worked"] = _play_through(script, head_start.take(script) if head_start else None)
    worked: Worked = cache["worked"]
    return worked


def betting_waits(script: Script) -> bool:
    """Whether betting that stands lies beyond a card that a correction left missing or veiled."""
    if not script.lineup.openings:
        return False
    worked = work_out(script)
    lacks_card = worked.blocked is not None or isinstance(worked.play.need, Draw)
    return lacks_card and not worked.met_illegal and worked.decisions < len(script.decisions)


def tried(script: Script, move: Move) -> Play:
    """The round one move on, before any card is dealt or turned. Raises Refusal if illegal."""
    play = _play_through(script).play
    play.move(move)
    while isinstance(need := play.need, MoveCard):
        play.take(need.card_id, None)
    return play


def _steps_of_next_card(script: Script) -> int:
    """A card that makes a decision takes two. Zero, unless the round waits only for a card."""
    now, cards = work_out(script), len(script.cards)
    used = (len(now.placements), now.decisions) == (cards, len(script.decisions))
    # A decision made with more cards on the felt would have to wait for the next one.
    in_order = all(decision.cards <= cards for decision in script.decisions)
    if not (used and in_order) or now.blocked:
        return 0
    need = now.play.need
    if isinstance(need, Choice) and need.by_drawing:
        return 2
    return 1 if isinstance(need, Draw) else 0


def _play_through(script: Script, so_far: Worked | None = None) -> Worked:
    """Play the cards and decisions in order, up to the first that is missing or illegal."""
    game = game_under(script.rules)
    worked = so_far or Worked(game.start(script.lineup), [], [])
    play, decisions = worked.play, script.decisions
    while True:
        if _follows_by_itself(script, worked):
            continue
        due = _card_due(script, worked)
        decision = decisions[worked.decisions] if worked.decisions < len(decisions) else None
        if decision and _comes_now(
            decision, decision.move.action in game.interrupting, worked, due
        ):
            try:
                _decide(game, play, decision)
                worked.decisions += 1
            except Refusal:
                decisions, worked.met_illegal = (), True
        elif due is None or not _take(script, worked, due):
            return worked


def _decide(game: Game, play: Play, decision: Decision) -> None:
    need, in_turn = play.need, decision.move.action not in game.interrupting
    if in_turn and isinstance(need, Choice) and need.hand != decision.hand:
        raise Refusal("That was decided for another hand")
    play.move(decision.move)


def _follows_by_itself(script: Script, worked: Worked) -> bool:
    """Meet a need that takes no card and no decision."""
    need = worked.play.need
    if isinstance(need, MoveCard):
        at = [dealt.id for dealt in script.cards].index(need.card_id)
        worked.placements[at] = replace(worked.placements[at], hand=need.hand, moved=True)
        worked.play.take(need.card_id, None)
        return True
    if isinstance(need, Peek):
        for peeked in reversed(script.peeks):
            if (peeked.card_id, peeked.ranks) == (need.card_id, need.ranks):
                worked.play.peeked(peeked.found)
                return True
    return False


def _card_due(script: Script, worked: Worked) -> Dealt | None:
    need, placed = worked.play.need, len(worked.placements)
    if isinstance(need, Reveal):
        return script.card(need.card_id)
    return script.cards[placed] if isinstance(need, Draw) and placed < len(script.cards) else None


def _comes_now(decision: Decision, interrupts: bool, worked: Worked, due: Dealt | None) -> bool:
    need, its_cards_are_out = worked.play.need, len(worked.placements) >= decision.cards
    if not interrupts:
        return isinstance(need, Choice)
    if isinstance(need, Reveal):
        # A card that cannot be read must not keep its seat from being ruled out.
        return due is not None and due.card is None and its_cards_are_out
    return not isinstance(need, Peek) and (due is None or its_cards_are_out)


def _take(script: Script, worked: Worked, due: Dealt) -> bool:
    """False if the card would be seen, and must not be yet."""
    need = worked.play.need
    if isinstance(need, Draw):
        worked.placements.append(Placement(need.to, need.seat, need.face_up, need.hand))
        if not need.face_up:
            worked.play.take(due.id, None)
            return True
    if due.card is None or due.id in script.veiled:
        worked.blocked = due
        return False
    worked.shown.append(due)
    worked.play.take(due.id, due.card)
    return True
