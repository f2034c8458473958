"""The robot dealer checks the screen against what really left the shoe, and mends it."""

from tablemgr.games.protocol import Peek
from tablemgr.table import flow, shoe_checks
from tablemgr.table.commands.rulings import can_carry
from tablemgr.table.work_out import work_out
from tablemgr.training.rig.base import Rig

MOST_WITHHELD = 6


def draw_and_check(rig: Rig) -> None:
    """Draw a card, and see that the table counted just the cards that left."""
    before, dealt = rig.state.seq, rig.state.shoe.dealt
    left = rig.draw()
    for stop_id, stop in rig.state.stops.items():
        if stop.cause == "doubt":
            missing = len(left) - len(rig.counted_since(before))
            rig.send("resume", stop=stop_id, cards=max(missing, 0))
    if not rig.state.round and rig.state.shoe.dealt > dealt and not rig.counted_since(before):
        return  # A shoe that runs the game only counts its burns.
    counted = rig.counted_since(before)
    in_play = {one.id for one in rig.cards()} - {one.id for one in rig.state.shoe.burned}
    for extra in reversed(counted[len(left) :]):
        if extra in in_play:
            rig.rule("remove-card", reason="Read twice", card_id=extra, how="struck")
    for _ in left[len(counted) :]:
        rig.rule("insert-card", reason="The shoe missed a card")
    rig.real_cards.update(zip(rig.counted_since(before), left, strict=False))


def mend(rig: Rig) -> bool:
    """Take one step toward a screen that matches the felt. False if none is needed."""
    state, prompt = rig.state, rig.view.prompt
    round_ = state.round
    for dealt in round_.script.cards if round_ and not round_.voided else ():
        real = rig.real_cards.get(dealt.id, dealt.card)
        if round_ and dealt.id in round_.shown and real != dealt.card:
            rig.rule("replace-card", reason="Wrong read", card_id=dealt.id, card=real)
            return True
    if prompt.kind == "stopped":
        _lift_stop(rig)
    elif prompt.kind == "peek" and round_:
        need = work_out(round_.script).play.need
        if isinstance(need, Peek):
            rig.answer("peek", found=rig.real_cards[need.card_id][0] in need.ranks)
    elif burn := flow.unread_burn(state):
        rig.answer("key-in", card=rig.real_cards[burn.id])
    elif _wants_a_key(rig) and round_ and (blocked := work_out(round_.script).blocked):
        if blocked.card:
            rig.answer("turn-up")
        elif blocked.id in rig.real_cards:
            rig.answer("key-in", card=rig.real_cards[blocked.id])
        else:
            rig.rule("void-round", reason="A card is lost")
    else:
        return False
    return True


def _wants_a_key(rig: Rig) -> bool:
    """No more than six values are ever withheld, so a seventh card means that they were lost."""
    overdue = shoe_checks.waits_for_values(rig.state) and len(rig.state.cards) > MOST_WITHHELD
    return overdue or rig.view.prompt.kind == "key-in"


def _lift_stop(rig: Rig) -> None:
    if not rig.state.stops:
        raise OSError(rig.view.prompt.text)
    stop_id, stop = next(iter(rig.state.stops.items()))
    match stop.cause:
        case "check":
            rig.send("resume", stop=stop_id)
        case "doubt":
            rig.send("resume", stop=stop_id, cards=0)
        case "leftover":
            command = "carry-cards" if can_carry(rig.state) else "burn-held"
            rig.rule(command, reason="Drawn in error")
        case "exposed":
            dead = shoe_checks.dead_card(rig.state)
            rig.rule("remove-card", reason="It was seen", card_id=dead and dead.id, how="burned")
        case "must-void":
            rig.rule("void-round", reason="No way to go on")
        case _:
            rig.rule("play-on", reason="The cards were checked", stop=stop_id)
