"""The entries that one input leads to, gathered before any is committed."""

from tablemgr.journal.entries import Data, Entry, play
from tablemgr.journal.wagers import Wager
from tablemgr.pit.day_figures import DayFigures
from tablemgr.pit.register import Known
from tablemgr.pit.roles import SUPERVISORS, SURVEILLANCE, Person
from tablemgr.refusal import Refusal
from tablemgr.table.apply import apply
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import HeadStart


class Draft:
    """`state` is what the state would be with the entries so far. A refusal discards it all."""

    def __init__(
        self,
        state: State,
        time: str,
        actor: str,
        person: Person | None = None,
        approver: Person | None = None,
        past: Round | None = None,
    ) -> None:
        self.state = state
        self.round_before = state.round
        self.time = time
        self.actor = actor
        self._person = person
        self.approver = approver
        self.past = past  # The finished round that the command names.
        self.amended: Round | None = None  # That round, once the command has corrected it.
        self.listed_name = ""  # The floor's name for the player that the command names.
        self.known = Known()  # What the floor last said of the people and papers in it.
        self.day_figures = DayFigures()  # Of the day that the command signs off.
        self.head_start: HeadStart | None = None
        self.entries: list[Entry[Data]] = []

    def add(self, data: Data) -> int:
        entry = Entry(self.state.seq + 1, self.time, self.actor, data)
        self.state = apply(self.state, entry)
        self.entries.append(entry)
        return entry.seq

    def transfer(
        self, source: str, destination: str, amount: int, reason: str, seat: int = 0
    ) -> None:
        """Outside any round. A negative amount goes the other way, and zero is left out."""
        if amount < 0:
            source, destination = destination, source
        if amount and source != destination:
            self.add(play.Transfer(source, destination, abs(amount), reason, seat=seat))

    def set_bet(self, wager: Wager, amount: int) -> None:
        self.add(play.BetSet(wager.seat, amount, wager.for_dealer, wager.spot))

    @property
    def person(self) -> Person:
        if self._person is None:
            raise Refusal("Only a member of staff can do this", "forbidden")
        return self._person

    @property
    def round(self) -> Round:
        if self.state.round is None:
            raise Refusal("No round is in play")
        return self.state.round

    @property
    def finished_round(self) -> Round:
        if self.past is None:
            raise Refusal("That is not the number of a finished round", "not-found")
        return self.past

    def on_state(self, state: State) -> "Draft":
        """A draft by the same people on another state, such as a finished round reopened."""
        return Draft(state, self.time, self.actor, self._person, self.approver)

    def check_dealer(self) -> None:
        if self.state.dealer is None:
            raise Refusal("The table is closed: count the tray to open it")
        if self.person.id != self.state.dealer:
            raise Refusal(
                f"{self.state.dealer_name} has the table: take it over first", "forbidden"
            )

    def second_signer(self, who: str) -> Person:
        if self.approver is None:
            raise Refusal(f"{who} must approve this", "needs-approval")
        if self.approver.id == self.actor:
            raise Refusal("Nobody approves their own act: someone else must sign", "forbidden")
        if self.approver.role in SURVEILLANCE:
            raise Refusal("Surveillance signs nothing: someone else must", "forbidden")
        return self.approver

    def supervisor(self) -> str:
        """The id of the supervisor who approves the actor's act."""
        approver = self.second_signer("A supervisor")
        if approver.role not in SUPERVISORS:
            raise Refusal(f"A supervisor must approve this, not a {approver.role}", "forbidden")
        return approver.id

    def acting_supervisor(self) -> str:
        """For a supervisor's own act: signed in themselves, or signing on the dealer's tablet."""
        own = self.approver is None and self.person.role in SUPERVISORS
        return self.actor if own and self.actor != self.state.dealer else self.supervisor()
