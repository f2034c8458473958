"""A late ruling in poker must follow the players, and refund rake from the tray."""

from collections.abc import Mapping

from tablemgr.audit.findings import Log
from tablemgr.audit.ledger import Ledger
from tablemgr.audit.signers import Handlers
from tablemgr.journal.accounts import DROP, TRAY, seat_account
from tablemgr.journal.entries import Entry, lifecycle, pit, pit_corrections, play


class LateRulings:
    """Format 1 did neither, so its amendments are not held to this."""

    def __init__(self, log: Log, ledger: Ledger) -> None:
        self.log, self.ledger = log, ledger
        self.format = 1
        self.seated: dict[int, str] = {}
        self.named_later: dict[str, str] = {}
        self.wrong_cards: list[pit_corrections.PlayerCorrected] = []
        self.before: dict[str, int] = {}
        self.stacks_due: dict[int, int] = {}
        self.handlers: Handlers = {
            lifecycle.TableCreated: self._format,
            lifecycle.FormatRaised: self._format,
            pit.SeatChanged: self._seat_changed,
            pit.PlayersMerged: self._merged,
            pit_corrections.PlayerCorrected: self._player_corrected,
            lifecycle.Accepted: self._command_ended,
        }

    def begin(self) -> None:
        self.before = dict(self.ledger.balances)

    def amended(self, totals: play.RoundAmended, players: Mapping[int, str], started: int) -> None:
        if self.format < 2 or not self.ledger.poker:
            return
        refund = max(-self._gain(DROP), 0)
        self.log.compare("totals", "The rake refunded is wrong", refund, totals.rake_refund)
        self.ledger.expect(TRAY, DROP, refund, "rake-refund")
        due = {seat: self.before.get(seat_account(seat), 0) for seat in {*self.seated, *players}}
        for seat, recorded in players.items():
            player = self._really(recorded, seat, started)
            ids = (player, self.named_later.get(player))
            if now_at := next((at for at, who in self.seated.items() if who in ids), None):
                due[now_at] += self._gain(seat_account(seat))
        self.stacks_due = {seat: max(stack, 0) for seat, stack in due.items()}

    def _really(self, player: str, seat: int, seq: int) -> str:
        for wrong in self.wrong_cards:
            if (wrong.seat, wrong.old) == (seat, player) and wrong.first <= seq <= wrong.last:
                player = wrong.new
        return player

    def _gain(self, account: str) -> int:
        return self.ledger.balances[account] - self.before.get(account, 0)

    def _format(self, entry: Entry[lifecycle.TableCreated | lifecycle.FormatRaised]) -> None:
        self.format = entry.data.format

    def _seat_changed(self, entry: Entry[pit.SeatChanged]) -> None:
        self.seated.pop(entry.data.seat, None)
        if entry.data.player:
            self.seated[entry.data.seat] = entry.data.player

    def _merged(self, entry: Entry[pit.PlayersMerged]) -> None:
        old, new = entry.data.player, entry.data.into
        self.seated = {seat: new if who == old else who for seat, who in self.seated.items()}
        if self.ledger.poker:
            self.named_later[old] = new

    def _player_corrected(self, entry: Entry[pit_corrections.PlayerCorrected]) -> None:
        if self.ledger.poker:
            self.wrong_cards.append(entry.data)

    def _command_ended(self, _: Entry[lifecycle.Accepted]) -> None:
        for seat, due in self.stacks_due.items():
            why = "After the amendment, this stack is not its player's"
            self.log.compare(
                "ledger", why, due, self.ledger.balances[seat_account(seat)], seat=seat
            )
        self.stacks_due = {}
