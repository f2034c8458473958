"""A table with all its parts running."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from tablemgr.journal import damage
from tablemgr.journal.entries.lifecycle import CardsLooked
from tablemgr.journal.writer import JournalWriter, StorageError
from tablemgr.pit.roles import DEALERS, Person
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service.devices.wiring import Devices
from tablemgr.service.file_checks import FileWatch, mend_staff, sound_journal
from tablemgr.service.folder import locked
from tablemgr.service.known import look_up
from tablemgr.service.settings import FILE_NAME, Settings
from tablemgr.service.table_store import Clock, TableStore, wall_clock
from tablemgr.service.workers.detector_runner import DetectorRunner
from tablemgr.service.writer import Writer
from tablemgr.staff.commands import StaffCommand
from tablemgr.staff.database import Staff
from tablemgr.table.commands.base import Approval, Command
from tablemgr.table.decide import Happening, Request
from tablemgr.table.inputs import Note, Start
from tablemgr.table.screen import Receipt

STAFF_EVENTS_EVERY_S = 2.0


class Table:
    def __init__(self, folder: Path, settings: Settings, writer: Writer, staff: Staff) -> None:
        self.folder = folder
        self.settings = settings
        self.writer = writer
        self.staff = staff
        self.devices = Devices(settings, writer, staff)
        self.detectors: DetectorRunner | None = None
        self.files = FileWatch(folder)
        self.shipping_problem = ""  # Why the last call to the floor failed.
        self._staff_events = threading.Lock()
        self._signed_commands = threading.Lock()
        self._changed: set[tuple[str, str]] = set()  # Ids and digests that the journal yet lacks.

    def damage(self) -> list[str]:
        """What is wrong with its files, and what to do. It never waits for the writer."""
        found = list(self.files.problems)
        if problem := self.writer.journal_damage:
            found.append(f"The journal cannot be used: {problem}.")
        if self.staff.is_damaged:
            found.append("staff.db is damaged: restart the table, which mends it or says how to.")
        return found

    def submit(self, command: Command, person: Person) -> Receipt:
        if not (command.approval or isinstance(command, StaffCommand)):
            return self._submit(command, person)
        # One at a time, so that a retry which overlaps the first finds its answer.
        with self._signed_commands:
            return self._submit(command, person)

    def _submit(self, command: Command, person: Person) -> Receipt:
        request = Request(replace(command, approval=None), person)
        # A retry is answered before its credentials are spent, or its change is made again.
        has_effects = command.approval or isinstance(command, StaffCommand)
        if has_effects and (earlier := self.writer.read(lambda store: store.answered(request))):
            return earlier
        if command.approval:
            request = replace(request, approver=self._approver(command.approval, person))
        request = self.informed(request)
        if not isinstance(command, StaffCommand):
            return self.writer.command(request)
        # If the journal refuses the command now, its retry must not make the change again.
        if (sent := (command.id, command.digest(person.id))) not in self._changed:
            command.change(self.staff.roster, person.id, request.approver)
            self._changed.add(sent)
        self.journal_staff_events()
        receipt = self.writer.command(request)
        self._changed.discard(sent)
        return receipt

    def informed(self, request: Request) -> Request:
        """With what the floor last said of the players and papers that it is about."""
        command, writer = request.command, self.writer
        card = getattr(command, "player", None)
        known = look_up(
            self.folder, self.staff.register, writer.state, command, cut_off=writer.is_cut_off
        )
        name = self.staff.player_name(card) if card else ""
        return replace(request, listed_name=name, known=known)

    def _approver(self, approval: Approval, sender: Person) -> Person:
        if approval.scanned:
            approval = replace(approval, badge=self._scanned_badge(sender))
        try:
            return self.staff.credentials.approver(approval)
        except Refusal:
            self.journal_staff_events()
            raise

    def _scanned_badge(self, sender: Person) -> str:
        # A desk in another room must not spend a scan that was meant for the table.
        at_table = sender.role in DEALERS
        if not (at_table and any(one.reads == "badges" for one in self.settings.inputs)):
            raise Refusal("There is no badge reader here: use an id and a PIN", "needs-approval")
        if badge := self.devices.badge.take():
            return badge
        raise Refusal("Scan the badge at the table's reader, then tap again", "needs-approval")

    def journal_staff_events(self) -> None:
        """While the journal cannot be written they stay in staff.db."""
        with self._staff_events, suppress(Refusal):
            for event_id, actor, event in self.staff.events():
                self.writer.note(Happening(actor, Note(event)))
                self.staff.forget_event(event_id)
            for look in self.staff.looks():
                self.writer.note(Happening(look.auditor, Note(CardsLooked(look.round))))
                self.staff.forget_look(look)


@contextmanager
def run_table(
    folder: Path, settings: Settings, clock: Clock = wall_clock, *, detectors: bool = True
) -> Iterator[Table]:
    with ExitStack() as stack:
        stack.enter_context(locked(folder))
        journal = stack.enter_context(closing(sound_journal(folder)))
        mend_staff(folder)
        staff = stack.enter_context(closing(Staff(folder)))
        writer = Writer(_started(journal, settings, clock))
        stack.callback(writer.stop)
        table = Table(folder, settings, writer, staff)
        table.journal_staff_events()
        stack.enter_context(_following_staff(table))
        stack.enter_context(table.files.running(at_once=journal.seq > damage.SHORT))
        if detectors:
            table.detectors = DetectorRunner(folder, writer)
            stack.callback(table.detectors.stop)
        stack.enter_context(table.devices.reading())
        yield table


def _started(journal: JournalWriter, settings: Settings, clock: Clock) -> TableStore:
    created, path = journal.created(), journal.path.with_name(FILE_NAME)
    for key, value in (("table", settings.table), ("game", settings.game.name)):
        if value != getattr(created, key):
            raise BadInput(f'{path}: {key} must stay "{getattr(created, key)}", as in the journal')
    store = TableStore(journal, clock)
    try:
        store.happen(Happening("@table", Start(version("tablemgr"), settings.game, settings.house)))
    except Refusal as refusal:
        raise BadInput(f"{path}: {refusal.message}") from None
    except StorageError as error:
        raise BadInput(f"{journal.path}: cannot be written: {error}") from None
    return store


@contextmanager
def _following_staff(table: Table) -> Iterator[None]:
    """The command line changes staff.db from outside."""
    ended = threading.Event()

    def follow() -> None:
        while not ended.wait(STAFF_EVENTS_EVERY_S):
            table.journal_staff_events()

    thread = threading.Thread(target=follow, name="staff", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
