"""After every input: place the held cards that are due, and record what follows from them."""

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Choice, Draw, Move
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import ONLY_HAND
from tablemgr.table import seats, settle, stops
from tablemgr.table.draft import Draft
from tablemgr.table.reconciling import card_placed, reconcile
from tablemgr.table.script import Dealt, Decision, Placement, game_under
from tablemgr.table.shoe_says import FIRST_CARD, OPENS_A_ROUND, Position
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import work_out


def advance(draft: Draft) -> None:
    if draft.state.round is not draft.round_before:  # Else the last input left it reconciled.
        reconcile(draft)
    if draft.state.stops:
        stops.review(draft)  # A correction may have ended the stop that the held cards wait for.
    while draft.state.held and (_place_next(draft) or _roll_over(draft)):
        reconcile(draft)
    while hit := _hit_without_its_card(draft.state):
        draft.add(play.DecisionStruck(draft.round.number, hit.id))
    stops.review(draft)
    state, procedure = draft.state, draft.state.procedure
    if state.round and too_deep(state) and not state.shoe.shuffle_due:
        draft.add(play.ShuffleDue("The set depth is reached", procedure.rounds_after_cut))


def _hit_without_its_card(state: State) -> Decision | None:
    """Drawing a card made it a hit. If a correction took that card, nobody has asked for one."""
    round_ = state.round
    if round_ is None or round_.voided or state.held or not round_.script.decisions:
        return None
    script, last = round_.script, round_.script.decisions[-1]
    if not last.drawn or last.move.seat == DEALER or last.id > round_.last_ruling:
        return None
    now = work_out(script)
    if now.blocked or not isinstance(now.play.need, Draw) or now.decisions < len(script.decisions):
        return None
    before = work_out(replace(script, decisions=script.decisions[:-1]))
    return last if before.placements == now.placements else None


def conclude(draft: Draft) -> None:
    """The last step of every input. What it leaves is what the screen shows."""
    advance(draft)
    before, round_ = draft.round_before, draft.state.round
    moved = round_ and not (before and before.moved is round_.moved)
    resumed = round_ and before and before.resumed != round_.resumed
    if moved:
        seats.square_stacks(draft)
    # A stop doubts the cards from which new calls would follow, so they wait until it is lifted.
    if (moved or resumed) and not draft.state.stops:
        call_chips(draft)


def call_chips(draft: Draft) -> None:
    round_ = draft.state.round
    if round_ and round_.calls_at(draft.state.seq + 1) != round_.calls:
        draft.add(play.Called(round_.number))


def cut_card(draft: Draft, *, tapped: bool = False) -> None:
    rounds = draft.state.procedure.rounds_after_cut
    draft.add(play.ShuffleDue("The cut card is out", rounds, tapped))


def too_deep(state: State) -> bool:
    depth = state.procedure.shuffle_at
    return depth is not None and state.shoe.dealt >= depth


def shuffled(state: State) -> play.Shuffled:
    procedure = state.procedure
    if procedure.burns_by_rank:
        return play.Shuffled(burns=1, shown=True)
    return play.Shuffled(procedure.burns_new_shoe)


def has_enough_seats(state: State) -> bool:
    return len(seats.playing(state)) >= state.game.fewest_seats


def can_start(state: State) -> bool:
    return (
        state.round is None
        and state.procedure.has_rounds
        and state.books.status == "open"
        and not (state.stops or state.shoe.must_shuffle or state.shoe.burns_due)
        and has_enough_seats(state)
    )


def card_is_due(state: State) -> bool:
    if state.round is None:
        return _burn_due(state) or (can_start(state) and not state.held)
    worked = work_out(state.round.script)
    return isinstance(worked.play.need, Draw) and not (worked.blocked or state.round.voided)


def _burn_due(state: State) -> bool:
    waiting = state.shoe.must_shuffle or state.stops or state.books.status != "open"
    return bool(state.shoe.burns_due) and not waiting


def start_round(draft: Draft) -> None:
    lineup = seats.lineup(draft.state)
    players = {seat: seats.player_at(draft, seat) for seat in lineup.seats}
    state, banked = draft.state, draft.state.game.banked
    bets = (play.Bet(one.seat, amount, one.spot, one.for_dealer) for one, amount in lineup.amounts)
    draft.add(
        play.RoundStarted(
            round=state.rounds + 1,
            rules=state.rules_seq,
            first_card=min(dealt.id for dealt in state.held),
            dealer=state.dealer or "",
            stakes={} if banked else {wager.seat: stack for wager, stack in lineup.amounts},
            players=players,
            button=lineup.button,
            bets=tuple(bets) if banked else (),
            untracked=not state.procedure.tracks_bets,
        )
    )


def take_card(draft: Draft, read: play.CardRead) -> int:
    """A card has left the shoe. It starts a round unless others are waiting for a tap."""
    card_id = draft.add(read)
    state = draft.state
    if can_start(state) and all(dealt.id < state.carried for dealt in state.held[:-1]):
        start_round(draft)
    return card_id


def finish_round(draft: Draft) -> None:
    was_fresh = draft.state.procedure.fresh_each_round
    draft.add(settle.closing_entry(draft.round, play.RoundFinished))
    if was_fresh and draft.state.procedure.fresh_each_round:  # The rules may have changed.
        draft.add(play.Shuffled())


def ends_untapped(state: State) -> bool:
    """A round with no bets to settle is over, and stays on the screens until the next card."""
    round_ = state.round
    if round_ is None or state.stops or state.procedure.tracks_bets:
        return False
    return round_.is_over


def _roll_over(draft: Draft) -> bool:
    """The first held card ends such a round, and starts the next."""
    if not ends_untapped(draft.state):
        return False
    stops.review(draft)  # The round may have ended with a reason to stop.
    state = draft.state
    if state.stops or not ends_round(state, state.shoe_says.positions.get(state.held[0].id)):
        return False
    finish_round(draft)
    if can_start(draft.state) and draft.state.shoe_says.hand(state.held[0].id) != FIRST_CARD:
        start_round(draft)
    return True


def ends_round(state: State, position: Position | None) -> bool:
    """Whether a card ends a round that needs no tap, given where the shoe says that it goes."""
    if position and position.hand == FIRST_CARD:
        return True
    return position in (None, OPENS_A_ROUND) and not state.shoe.must_shuffle


def decided(round_: Round, move: Move, *, ruled: bool = False, drawn: bool = False) -> play.Decided:
    worked = work_out(round_.script)
    need, cards = worked.play.need, len(worked.placements)
    in_turn = move.action not in game_under(round_.script.rules).interrupting
    return play.Decided(
        round_.number,
        move.seat,
        move.action,
        cards,
        move.amount,
        move.card,
        ruled=ruled,
        hand=need.hand if in_turn and isinstance(need, Choice) else ONLY_HAND,
        drawn=drawn,
    )


def _place_next(draft: Draft) -> bool:
    state = draft.state
    first, round_ = state.held[0], state.round
    if round_ is None:
        return _burn(draft, first)
    if stops.waits(state, first) or round_.voided or (worked := work_out(round_.script)).blocked:
        return False
    need = worked.play.need
    if isinstance(need, Draw):
        draft.add(
            card_placed(round_, first, Placement(need.to, need.seat, need.face_up, need.hand))
        )
    elif isinstance(need, Choice) and need.by_drawing and drawn_on_purpose(round_, first):
        draft.add(decided(round_, need.by_drawing, drawn=True))
    else:
        return False
    return True


def _follow_the_burn(draft: Draft, dealt: Dealt) -> None:
    """A shoe that runs the game says itself when it is new, and when its burn is over."""
    state = draft.state
    if state.stops or state.books.status != "open":
        return
    if state.shoe_says.hand(dealt.id) == FIRST_CARD:
        if not state.shoe.shows_burn or state.shoe.must_shuffle:
            draft.add(shuffled(state))
    elif state.shoe_says.is_for_a_hand(dealt.id) and _burn_due(state):
        draft.add(play.BurnsCounted(0))


def _burn(draft: Draft, dealt: Dealt) -> bool:
    _follow_the_burn(draft, dealt)
    state = draft.state if stops.waits(draft.state, dealt) else replace(draft.state, stops={})
    is_open = state.books.status == "open"
    # A table that is not open has no use for a card, and shuffles before it deals again.
    if is_open and not _burn_due(state):
        return False
    by_rank = state.procedure.burns_by_rank
    if not (is_open and state.shoe.shows_burn and by_rank):
        draft.add(play.CardPlaced(dealt.id, "burn"))
    elif dealt.card is None:
        return False  # It waits to be keyed in.
    else:
        draft.add(play.CardPlaced(dealt.id, "burn", face_up=True, card=dealt.card))
        draft.add(play.BurnsSet(by_rank[dealt.card[0]]))
    return True


def unread_burn(state: State) -> Dealt | None:
    """The card that sets the burn, if it failed to read."""
    waits = state.round is None and state.held and state.shoe.shows_burn and _burn_due(state)
    return state.held[0] if waits else None


def drawn_on_purpose(round_: Round, held: Dealt) -> bool:
    """A card that a correction freed was drawn for something else, so it turns nothing up."""
    freed = held.id in round_.placed or (round_.script.veiled and held.id < round_.last_ruling)
    return not freed
