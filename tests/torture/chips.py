"""Real chips, and a dealer who moves them only by the words on the screen.

It imports nothing from the table, and is handed only the JSON that a tablet gets.
"""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from tests.torture.luck import require

TRAY, POT, TIPS, BOX = "tray", "pot", "tips", "box"
AMOUNT = r"[\d,]+(?:\.\d\d)?"
CALL = re.compile(
    rf"(?:(?P<verb>Pay|Take from|Return to|Return|Rake) ?(?P<whose>.*): (?P<amount>{AMOUNT})"
    r"(?: in all)?|Withdrawn for (?P<withdrawn>.*?)|(?P<pushes>.*) pushes)(?: \((?P<clause>.*)\))?"
)
IS_DONE = r"is (?P<done>\w+)(?: and not (?:put|taken) back)?"
DIFFERENCE = re.compile(
    rf"(?:(?P<more>{AMOUNT}) more|(?:take|give) (?P<back>{AMOUNT}) back|nothing more), "
    rf"if the (?P<earlier>{AMOUNT}) {IS_DONE}"
)
UNDO = re.compile(rf"(?:take|put) the (?P<earlier>{AMOUNT}) back.*, if it {IS_DONE}")
RESTORE = re.compile(r"it was (?P<calls>.*): first put the chips as they were before those calls")
REST = re.compile(rf"^the other {AMOUNT} goes (?:back|to the tips)(?:; )?")
FIRST_HAND = ", hand 1"  # It is so named only while its seat has others.
UNSURE = "only if it was put in"
DONE = {"Pay": "paid", "Take from": "taken", "Rake": "raked"}
PAST = {"pay": "paid", "take": "taken", "return": "returned", "rake": "raked"}
LATE = re.compile(rf"(?P<words>.*): (?P<amount>{AMOUNT})(?:, (?P<place>.*))?")


class Spot(NamedTuple):
    seat: int
    for_dealer: bool


class Player(NamedTuple):
    """All the chips of whoever had this seat in the round."""

    seat: int


class Done(NamedTuple):
    whose: str
    how: str
    amount: int


def minor(figure):
    return int(Decimal((figure or "0").replace(",", "")) * 100)


def identity(call):
    return call["id"], call["text"].replace(FIRST_HAND, "")


def seat_in(words):
    return int(re.search(r"seat (\d+)", words, re.I)[1])


class Chips:
    """`piles` has what each pile has gained since the round began.

    A dealer who `waits` leaves every call for the payout. The other obeys each at once.
    """

    def __init__(self, *, banked, waits):
        self.banked, self.waits = banked, waits
        self.really_put_in = False  # Whether the chips of a move that is being struck were.
        self.view = None
        self.new_round()

    def new_round(self):
        self.piles = Counter()
        self._seen, self._done = set(), Counter()

    def ignore(self, view):
        """Its calls are carried out, though it may be shown again."""
        self._seen |= {identity(call) for call in view["calls"]}

    def move(self, source, destination, amount):
        self.piles[source] -= amount
        self.piles[destination] += amount

    def look(self, view):
        self.view = view
        prompt = view["prompt"]
        for call in self._calls():
            if not call["due"] or identity(call) in self._seen:
                continue
            read = f"{prompt['text']} {prompt['detail']}"
            words = call["text"].removeprefix("Pay ")
            require(words in read, "The prompt leaves out no call that is due", call, prompt)
            self._seen.add(identity(call))
            if not self.waits or UNSURE in call["text"]:
                self._obey(call["text"])

    def pay_out(self):
        """What is left on a spot afterwards is its owner's."""
        prompt = self.view["prompt"]
        for call in self._calls():
            read = f"{prompt['text']} {prompt['detail']}"
            listed = call["text"].removeprefix("Pay ") in read
            require(listed, "The payout lists every call of the round", call, prompt)
            if self.waits and UNSURE not in call["text"]:
                self._obey(call["text"])
        for pile, amount in list(self.piles.items()):
            if isinstance(pile, Spot):
                self.move(pile, TIPS if pile.for_dealer else Player(pile.seat), amount)

    def obey_late_calls(self, sitting):
        """`sitting` has the round's players by their seats now."""
        for call in self.view["calls"]:
            if call.get("of_round"):
                late = LATE.fullmatch(call["text"])
                self.move(
                    *self._late_way(late["words"], late["place"], sitting), minor(late["amount"])
                )

    def _calls(self):
        return [call for call in self.view["calls"] if not call.get("of_round")]

    def _obey(self, text):
        call = CALL.fullmatch(text)
        clause, amount = call["clause"] or "", minor(call["amount"])
        clause = REST.sub("", clause)  # Whatever stays on a spot is cleared at the payout.
        if clause.startswith(UNSURE):
            clause = clause.removeprefix(UNSURE).removeprefix("; ")
            amount = amount if self.really_put_in else 0
        whose = call["whose"] or call["withdrawn"] or call["pushes"] or "the rake"
        whose = whose.lower().replace("made by", "at").replace("the player who left ", "")
        whose = whose.replace(FIRST_HAND, "")
        how, to_move = DONE.get(call["verb"], "returned"), amount
        if change := DIFFERENCE.fullmatch(clause) or UNDO.fullmatch(clause):
            earlier = Done(whose, change["done"], minor(change["earlier"]))
            if self._done[earlier]:
                self._done[earlier] -= 1
                if change.re is DIFFERENCE:
                    to_move = minor(change["more"]) - minor(change["back"])
                else:
                    self.move(*self._way(whose, earlier.how), -earlier.amount)
        elif restore := RESTORE.fullmatch(clause):
            for called in restore["calls"].split(", then "):
                verb, figure = called.split()
                earlier = Done(whose, PAST[verb], minor(figure))
                if self._done[earlier]:
                    self._done[earlier] -= 1
                    self.move(*self._way(whose, earlier.how), -earlier.amount)
                    break
        else:
            require(not clause, "A call can be understood", text)
        if amount:
            self.move(*self._way(whose, how), to_move)
            self._done[Done(whose, how, amount)] += 1

    def _way(self, whose, how):
        if how == "raked":
            return POT, BOX
        seat = seat_in(whose)
        if not self.banked:
            return POT, Player(seat)
        spot = Spot(seat, "dealer's bet" in whose)
        return {"paid": (TRAY, spot), "taken": (spot, TRAY), "returned": (spot, Player(seat))}[how]

    def _late_way(self, words, place, sitting):
        house = TRAY if self.banked else POT
        if words.startswith("Take from the tray"):
            return TRAY, POT
        if words.startswith("Take from the tips"):
            return TIPS, house
        if words.startswith("Pay into the tips"):
            return house, TIPS
        if words == "Rake":
            return POT, BOX
        player = Player(seat_in(words))
        if "who left" in words:
            require(player not in sitting.values(), "A call names the right player", words)
        else:
            player = sitting.get(player.seat, "a stranger")
        if words.startswith("Return"):
            return {"from the tray": TRAY, "from the tips": TIPS}[place], player
        if words.startswith("Collect"):
            return player, TIPS
        return (house, player) if words.startswith("Pay") else (player, house)
