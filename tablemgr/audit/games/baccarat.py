"""Baccarat, a second time."""

from tablemgr.audit.games.opinion import Rules, SecondOpinion
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script
from tablemgr.cards import Card
from tablemgr.journal.wagers import Wager, WagerOnHand

DEALER = 0
PIPS = "_A23456789"  # A rank's place here is what it counts. The others count nothing.

# The tableau. A row for each of Banker's totals, and a column for what Player's third card counts.
TABLEAU = (
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDD-D",
    "--DDDDDD--",
    "----DDDD--",
    "------DD--",
    "----------",
)


def count(*cards: Card) -> int:
    return int(str(sum(max(PIPS.find(card[0]), 0) for card in cards))[-1])


class Deal:
    """The coup, as far as the script goes."""

    def __init__(self, round_: Round, script: Script) -> None:
        self.script, self.seats = script, round_.seats
        self.face_up = round_.rules.rules["dealt"] == "face-up"
        self.positions: dict[str, list[int]] = {"player": [], "banker": []}
        self.face_down: set[int] = set()
        self.voided: set[int] = set()
        self.cards: dict[str, list[Card]] = {}  # Once the coup is over.

    def play(self) -> None:
        for hand in ("player", "banker", "player", "banker"):
            self._draw(hand)
        player, banker = self._count("player"), self._count("banker")
        if player < 8 and banker < 8:
            if player < 6:
                self._draw("player")
                if self._banker_answers(TABLEAU[banker]):
                    self._draw("banker")
            elif banker < 6:
                self._draw("banker")
        self.cards = {hand: self._shown(hand) for hand in self.positions}

    def _banker_answers(self, row: str) -> bool:
        if "D" not in row:
            return False
        if "-" not in row and self.face_down:
            self.take_voids()
            if self.script.decisions and self.script.decisions[0].action == "draw-banker":
                self.script.decision(DEALER)
                return True
        return row[count(self._shown("player")[2])] == "D"

    def _draw(self, hand: str) -> None:
        position = self.script.draw("board", DEALER, self.face_up, hand)
        self.positions[hand].append(position)
        if not self.face_up:
            self.face_down.add(position)

    def _count(self, hand: str) -> int:
        return count(*self._shown(hand))

    def _shown(self, hand: str) -> list[Card]:
        """The dealer may show the two hands in either order."""
        while self.face_down.intersection(self.positions[hand]):
            self.take_voids()
            action = self.script.decision(DEALER).action
            turned = self.positions.get(action.removeprefix("show-"), [])
            if not self.face_down.intersection(turned):
                raise Illegal("The dealer could only show a hand that was face down")
            self.face_down.difference_update(turned)
        return [self.script.value(position) for position in self.positions[hand]]

    def take_voids(self) -> None:
        """A void seat changes no card, so its moment does not matter."""
        while void := self.script.interruption(before_card=False):
            if void.seat not in self.seats or void.seat in self.voided:
                raise Illegal(f"Seat {void.seat} was voided, but was not in the coup")
            self.voided.add(void.seat)


class Showdown:
    def __init__(self, player: list[Card], banker: list[Card]) -> None:
        lead = count(*player) - count(*banker)
        self.winner = "tie" if lead == 0 else "player" if lead > 0 else "banker"
        self.winning = banker if lead < 0 else player
        self.words = f"Player has {count(*player)} and Banker {count(*banker)}"
        won_with = (self.winner, count(*self.winning), len(self.winning))
        happened = {
            "player-pair": player[0][0] == player[1][0],
            "banker-pair": banker[0][0] == banker[1][0],
            "natural": max(count(*player[:2]), count(*banker[:2])) > 7,
            "banker-six": won_with[:2] == ("banker", 6),
            "banker-seven": won_with == ("banker", 7, 3),
            "player-eight": won_with == ("player", 8, 3),
        }
        self.events = {event for event, so in happened.items() if so} | {self.winner}

    def won(self, rules: Rules, spot: str, bet: int) -> int:
        """Before any commission."""
        if spot in ("player", "banker") and self.winner == "tie":
            return 0
        if spot not in self.events:
            return -bet
        if spot == "player":
            return bet
        if spot == "tie":
            return bet * int(rules["tie_pays"])
        if spot == "banker":
            if rules["banker_pays"] == "six-pays-half" and "banker-six" in self.events:
                return to_chip(rules, bet, 2)
            pushes = rules["banker_pays"] == "seven-pushes" and "banker-seven" in self.events
            return 0 if pushes else bet
        odds: list[int] = {one["spot"]: one["odds"] for one in rules["side_bets"]}[spot]
        return bet * odds[len(self.winning) - 2 if len(odds) == 2 else 0]


def to_chip(rules: Rules, numerator: int, denominator: int) -> int:
    chip: int = rules["chip"]
    chips, rest = divmod(numerator, denominator * chip)
    return (chips + 1 if rest and rules["round_wins"] == "up" else chips) * chip


def replay(round_: Round, script: Script, owed: Owed) -> None:
    deal, rules = Deal(round_, script), round_.rules.rules
    try:
        deal.play()
    finally:
        deal.take_voids()
        owed.void_seats = deal.voided
        showdown = Showdown(**deal.cards) if deal.cards else None
        if showdown:
            owed.winner = showdown.winner
            owed.marks = showdown.events & {"player-pair", "banker-pair", "natural"}
        for wager, bet in round_.amounts.items():
            if wager.seat in deal.voided:
                owed.why[WagerOnHand(wager)] = "The seat is void"
            else:
                _settle(owed, rules, showdown, wager, bet)


def _settle(owed: Owed, rules: Rules, showdown: Showdown | None, wager: Wager, bet: int) -> None:
    owed.bets[wager] = bet
    if showdown is None:
        owed.against_the_house(wager, bet, None)
        return
    won = showdown.won(rules, wager.spot, bet)
    owed.against_the_house(wager, bet, won, showdown.words)
    if wager.spot == "banker" and won > 0 and rules["banker_pays"] == "commission":
        kept = to_chip(rules, bet * (10_000 - rules["commission_basis_points"]), 10_000)
        later = rules["commission_due"] == "shoe-end" and not wager.for_dealer
        owed.take_commission(wager, bet - kept, later=later)


def limits(rules: Rules, spot: str) -> range:
    if spot in ("player", "banker"):
        return range(rules["min_bet"], rules["max_bet"] + 1)
    return range(rules["side_min"], rules["side_max"] + 1)


OPINION = SecondOpinion(replay, limits=limits, burns_after=lambda card: count(card) or 10)
