"""The rounds in a recording of a shoe, worked out by a game whose hands are no seat's."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from drivers.shoe.reports import Position, Report, Result
from tablemgr.cards import Card
from tablemgr.games.protocol import Draw, Ending, Game, Lineup
from tablemgr.service.devices.shoe_reports import shoes_ending
from tablemgr.table.shoe_checks import agree

HANDS = ("player", "banker")


class RecordedRound(Struct, frozen=True):
    hands: dict[str, list[Card | None]]  # None for a value that never came.
    winner: str | None  # By the rules. None if a value or a card is missing.
    agrees: bool | None  # None for a shoe that gives no result.


def recorded_rounds(reports: Sequence[Report], game: Game) -> list[RecordedRound]:
    """Those that were finished. The game must be dealt face up."""
    if any(report.position for report in reports):
        return list(_by_position(reports, game))
    return list(_in_order(reports, game))


def _by_position(reports: Sequence[Report], game: Game) -> Iterator[RecordedRound]:
    cards: dict[Position, Card | None] = {}
    outside: Card | None = None
    for report in reports:
        position = report.position
        if report.event == "drawn-outside":
            outside = report.card
        elif position and position.target in HANDS:
            drawn = report.event == "carried" or (report.kind != "notice" and not report.late)
            if drawn and position == Position("player", 1):
                cards = {}
            if drawn or report.card:
                cards[position] = outside if report.event == "carried" else report.card
        elif report.result or position or report.event in ("restart", "power-lost"):
            if cards and report.result and report.result.winner != "forced-end":
                yield _compared(cards, report.result, game)
            cards = {}


def _compared(cards: dict[Position, Card | None], result: Result, game: Game) -> RecordedRound:
    hands: dict[str, list[Card | None]] = {hand: [] for hand in HANDS}
    for position in sorted(cards, key=lambda position: position.number):
        hand = hands[position.target]
        hand += [None] * (position.number - 1 - len(hand)) + [cards[position]]
    left = {hand: list(held) for hand, held in hands.items()}
    play = game.start(Lineup((), ()))
    while isinstance(need := play.need, Draw) and left[need.hand] and left[need.hand][0]:
        play.take(0, left[need.hand].pop(0))
    ending: Ending | None = play.felt().ending
    if ending is None:
        return RecordedRound(hands, None, agrees=False)
    same_draws = not any(left.values())
    return RecordedRound(hands, ending.winner, same_draws and agree(ending, shoes_ending(result)))


def _in_order(reports: Sequence[Report], game: Game) -> Iterator[RecordedRound]:
    """From the first card, and up to the first that was not read: the draws depend on it."""
    play = game.start(Lineup((), ()))
    for report in reports:
        if report.kind in ("unread", "doubt"):
            return
        if report.kind != "card":
            continue
        play.take(0, report.card)
        felt = play.felt()
        if felt.ending:
            hands = {hand.name: [one.card for one in hand.cards] for hand in felt.hands}
            yield RecordedRound(hands, felt.ending.winner, agrees=None)
            play = game.start(Lineup((), ()))
