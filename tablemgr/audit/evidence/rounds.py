"""Working a round out again from an evidence file, as it was paid and after each amendment."""

from typing import Any

from tablemgr.audit import payouts
from tablemgr.audit.evidence.excerpt import Excerpt
from tablemgr.audit.findings import Log
from tablemgr.audit.recorded_round import Round
from tablemgr.journal.entries import Entry, lifecycle, play

# These name a finished round without changing its cards, bets or totals.
NO_CHANGE = (play.Ruling, play.Mispaid, lifecycle.CardsLooked)


class RoundCheck:
    """Raises LookupError or ValueError if the file lacks something that the round needs."""

    def __init__(self, log: Log, excerpt: Excerpt, started: Entry[play.RoundStarted]) -> None:
        rules = excerpt.entry(started.data.rules)
        if rules is None or not isinstance(rules.data, lifecycle.RulesSet):
            raise LookupError("the round's rules")
        self.log, self.excerpt, self.started = log, excerpt, started
        self.round = Round(started, rules.data)
        self.ruling: Entry[play.Ruling] | None = None
        self.changed = False  # Since its last totals.

    def run(self, naming: list[Entry[Any]]) -> None:
        """`naming` is every entry of the file that names the round."""
        self.log.dealer = self.started.data.dealer
        end = self._as_paid()
        for entry in naming:
            if entry.seq > end:
                self._amend(entry)
        if self.changed:
            self.log.find("totals", "A finished round was changed, and no new totals follow")

    def _as_paid(self) -> int:
        round_, first = self.round, self.started.data.first_card
        for entry in self.excerpt.entries(first):
            data = entry.data
            if getattr(data, "round", None) == round_.number:
                self._see(entry)
            else:
                round_.see_meanwhile(entry)
            # No hash covers a seq. That the ids meet the cards is what holds this stretch in place.
            if entry.seq == first and not isinstance(data, play.CardRead):
                break
            if round_.finished:
                if not self.excerpt.unbroken(first, entry.seq):
                    break
                return entry.seq
        raise LookupError("the whole round")

    def _amend(self, entry: Entry[Any]) -> None:
        self.log.entry, data = entry, entry.data
        if isinstance(data, play.Ruling):
            self.ruling = entry
        elif not isinstance(data, lifecycle.CardsLooked):
            ruling = self.ruling
            if ruling is None or not self.excerpt.unbroken(ruling.seq, entry.seq):
                raise LookupError("the ruling")
            if isinstance(data, play.RoundAmended | play.Mispaid):
                self._check_signers(ruling)
        if not isinstance(data, NO_CHANGE):
            self.changed = not isinstance(data, play.RoundAmended)
            self._see(entry)

    def _check_signers(self, ruling: Entry[play.Ruling]) -> None:
        if ruling.data.approver in (None, ruling.actor) or not ruling.data.reason.strip():
            self.log.find("signer", "A ruling on a finished round needs two people and a reason")

    def _see(self, entry: Entry[Any]) -> None:
        log, round_ = self.log, self.round
        log.entry = entry
        match data := entry.data:
            case play.CardPlaced() | play.CardShown():
                read = round_.cards[data.card_id]
                if data.card and data.card != read:
                    log.find("cards", f"Card {data.card_id} was shown as another than was read")
            case play.RoundVoided():
                payouts.check_standing(log, round_, data, self._house(entry).settled_hands_stand)
        round_.see(entry)
        if isinstance(data, play.Outcome):
            payouts.check(log, round_)

    def _house(self, entry: Entry[Any]) -> lifecycle.House:
        houses = list(self.excerpt.among(lifecycle.HouseSet, first=1, last=entry.seq))
        return houses[-1].data.house if houses else lifecycle.House()
