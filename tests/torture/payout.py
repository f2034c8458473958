"""A round's end and what may follow it. The chips, the ledger and the felt must then agree."""

from tablemgr.journal.accounts import DRIFT, DROP, PLAYERS, POT, TIPS, TRAY, seat_account
from tablemgr.table import seats
from tablemgr.table.forms import move_body
from tests.torture import chips as real
from tests.torture.luck import require


class Payout:
    """It is made as the round begins."""

    def __init__(self, tablet, chips, books):
        self.tablet, self.chips, self.luck = tablet, chips, tablet.luck
        self.banked, self.before = tablet.state.game.banked, books
        self.sitting = {seat: real.Player(seat) for seat in tablet.state.game.seats}
        self.tipped = dict.fromkeys(self.sitting, 0)  # Outside the round.

    def put_in(self, payments):
        for paid in payments:
            player = real.Player(paid.seat)
            if paid.reason == "drift":
                ends = (DRIFT, player) if paid.source == DRIFT else (player, DRIFT)
            elif paid.reason == "tip":
                ends = (player, real.TIPS)
            else:
                ends = (player, real.Spot(paid.seat, paid.for_dealer) if self.banked else real.POT)
            self.chips.move(*ends, paid.amount)

    def tip(self, seat):
        chip = self.tablet.state.game.chip
        if seat in self.tablet.state.seats and seats.stack(self.tablet.state, seat) >= chip:
            self.tablet.send("tip", seat=seat, amount=chip)
            self.chips.move(real.Player(seat), real.TIPS, chip)
            self.tipped[seat] += chip

    def leave(self, seat):
        self.tablet.send("leave", seat=seat)
        del self.sitting[seat]

    def change_places(self, seat):
        """A player moves or leaves, perhaps after being named, and a stranger may take the seat."""
        tablet, luck, state = self.tablet, self.luck, self.tablet.state
        if seat not in state.seats:
            return
        if state.seats[seat].player.startswith("~") and luck.getrandbits(1):
            tablet.send("identify", seat=seat, player=f"N{state.seq}")
        if (
            free := [one for one in state.game.seats if seats.is_free(state, one)]
        ) and luck.random() < 0.7:
            to = luck.choice(free)
            tablet.send("move-seat", seat=seat, to=to)
            self.sitting[to] = self.sitting.pop(seat)
        else:
            self.leave(seat)
        if luck.getrandbits(1):
            tablet.send("sit", seat=seat)

    def amend(self, number, command, **body):
        self.tablet.rule(command, round=number, **body)
        self.chips.obey_late_calls(self.sitting)
        if done := self.tablet.view.late_calls_done:
            self.tablet.press(done)

    def rule_late(self, number, felt):
        """Void the round or a seat, or find a hand dead."""
        offered = [one for kind in felt.play.interruptions() for one in kind.options]
        offered = [one for one in offered if one.move.action != "passed-over"]  # Too late now.
        if offered and self.luck.random() < 0.7:
            move = self.luck.choice(offered).move
            felt.move(move)
            self.amend(number, "correct-decision", **move_body(move))
        else:
            felt.void = True
            self.amend(number, "void-round")

    def mispay(self, number, seat, amount):
        """Too much or too little is paid, owned up to, and put right."""
        self.chips.move(real.TRAY, real.Player(seat), amount)
        for what in ("overpaid", "recovered") if amount > 0 else ("underpaid", "made-up"):
            self.amend(number, "mispay", seat=seat, what=what, amount=abs(amount))

    def check_ledger(self):
        books, piles = self.tablet.state.books, self.chips.piles
        require(sum(books.balances.values()) == 0, "The ledger balances")
        pairs = ((real.TRAY, TRAY), (real.TIPS, TIPS), (real.BOX, DROP), (real.POT, POT))
        held = {pile: piles[pile] for pile, _ in pairs} | {"a stranger": piles["a stranger"]}
        booked = {pile: self._booked(account) for pile, account in pairs} | {"a stranger": 0}
        if self.banked:
            players = [real.Player(seat) for seat in self.tipped]
            held["players"] = sum(piles[player] for player in players)
            accounts = (PLAYERS, *(seat_account(player.seat) for player in players))
            booked["players"] = sum(map(self._booked, accounts))
        for seat in () if self.banked else self.tipped:
            player = self.sitting.get(seat)
            stack = self.before.balance(seat_account(player.seat)) + piles[player] if player else 0
            held[seat], booked[seat] = max(stack, 0), books.balance(seat_account(seat))
        require(held == booked, "The screen calls what the ledger moves", held, booked)

    def check_felt(self, felt):
        gains = felt.gains(self.tablet.state.house.settled_hands_stand)
        won = {
            seat: gains[seat_account(seat)] + gains[PLAYERS, seat] - tipped
            for seat, tipped in self.tipped.items()
        }
        held = {seat: self.chips.piles[real.Player(seat)] for seat in won}
        require(held == won, "Each player is paid once what they won", held, won)
        if self.banked:
            booked = {seat: self._booked(seat_account(seat)) for seat in won}
            owed = {seat: gains[seat_account(seat)] for seat in won}
            require(booked == owed, "Each player is paid once what they won", booked, owed)

    def _booked(self, account):
        return self.tablet.state.books.balance(account) - self.before.balance(account)
