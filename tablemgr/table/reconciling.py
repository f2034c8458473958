"""Brings what is recorded of a round into line with the round as it is worked out."""

from tablemgr.games.protocol import Peek
from tablemgr.journal.entries import play
from tablemgr.table import settle, stops
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt, Placement
from tablemgr.table.state import Round
from tablemgr.table.work_out import betting_waits, work_out


def reconcile(draft: Draft) -> None:
    """Record each difference between the round as worked out and the round as recorded."""
    round_ = draft.state.round
    if round_ is None or stops.of(draft.state, "must-void"):
        return
    if not round_.voided:
        for wrong in round_.script.wrong_peeks():
            draft.add(play.Peeked(round_.number, wrong.card_id, wrong.ranks, not wrong.found))
        _reconcile_cards(draft, draft.round)
        while _peek(draft):
            _reconcile_cards(draft, draft.round)
        if betting_waits(draft.round.script):
            return  # Its chips stay where they are.
        if _release_openings(draft):
            _reconcile_cards(draft, draft.round)
    for transfer in settle.differences(draft.round):
        draft.add(transfer)


def keep_betting(draft: Draft) -> None:
    """Before a card is corrected in poker: it may change who wins, but not who opened."""
    script = draft.round.script
    kept = script.lineup.openings
    openings = tuple(dict.fromkeys((*kept, *work_out(script).play.openings())))
    if openings != kept:
        draft.add(play.BettingKept(draft.round.number, openings))


def _release_openings(draft: Draft) -> bool:
    """Once all of a street's betting is struck, its cards say again who opens."""
    script = draft.round.script
    kept, worked = script.lineup.openings, work_out(script)
    if not kept or worked.blocked:
        return False
    acted_on = tuple(opening for opening in kept if opening in worked.play.openings())
    if acted_on != kept:
        draft.add(play.BettingKept(draft.round.number, acted_on))
    return acted_on != kept


def matches_record(round_: Round) -> bool:
    """Whether this release's rules give what was recorded."""
    if round_.voided or betting_waits(round_.script):
        return True
    worked, script = work_out(round_.script), round_.script
    pairs = zip(script.cards, worked.placements, strict=False)
    used = (len(worked.placements), worked.decisions)
    return (
        all(round_.placed.get(dealt.id) == placement for dealt, placement in pairs)
        and all(dealt.id in round_.shown for dealt in worked.shown)
        and (worked.blocked is not None or used == (len(script.cards), len(script.decisions)))
        and not settle.seats_that_differ(round_)
    )


def _reconcile_cards(draft: Draft, round_: Round) -> None:
    script, number = round_.script, round_.number
    worked = work_out(script, draft.head_start)
    for dealt, placement in zip(script.cards, worked.placements, strict=False):
        if round_.placed.get(dealt.id) != placement:
            draft.add(card_placed(round_, dealt, placement))
    shown = draft.round.shown
    for dealt in worked.shown:
        if dealt.card and dealt.id not in shown:
            draft.add(play.CardShown(number, dealt.id, dealt.card))
    if not (worked.blocked or isinstance(worked.play.need, Peek) or betting_waits(script)):
        for decision in script.decisions[worked.decisions :]:
            draft.add(play.DecisionStruck(number, decision.id))
        for dealt in reversed(script.cards[len(worked.placements) :]):
            draft.add(play.CardPlaced(dealt.id, "held", number))


def _peek(draft: Draft) -> bool:
    """The table peeks for the dealer, unless the card failed to read."""
    script = draft.round.script
    need = work_out(script).play.need
    if not isinstance(need, Peek) or (card := script.card(need.card_id).card) is None:
        return False
    draft.add(play.Peeked(draft.round.number, need.card_id, need.ranks, card[0] in need.ranks))
    return True


def card_placed(round_: Round, dealt: Dealt, at: Placement) -> play.CardPlaced:
    seen = at.face_up and dealt.id not in round_.script.veiled
    card = dealt.card if seen else None
    return play.CardPlaced(
        dealt.id, at.to, round_.number, at.seat, at.face_up, card, at.hand, at.moved
    )
