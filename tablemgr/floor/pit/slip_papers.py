"""A slip as the floor knows it. During a round, its table's status is ahead of the floor's copy."""

from msgspec.structs import replace

from tablemgr.floor.database import Database
from tablemgr.floor.people.staff import roster
from tablemgr.floor.pit.table_status import table_statuses
from tablemgr.journal.accounts import TRANSIT
from tablemgr.money import all_whole
from tablemgr.pit.slips import STEPS
from tablemgr.reports.slips import SlipPaper, SlipSignature


def open_slip(database: Database, serial: str, shipped: SlipPaper | None) -> SlipPaper | None:
    """None unless its table says that it is open. What is not yet shipped has no time."""
    with database.reading() as db:
        heard = table_statuses(db)
        table = next((one for one in heard if one.status and serial in one.status.slips), None)
        if table is None or table.status is None:
            return None
        names = {one.id: f"{one.name} ({one.id})" for one in roster(db).members()}
    slip = table.status.slips[serial]
    request = slip.request
    known = {one.capacity: one for one in shipped.signatures if one.who} if shipped else {}
    signatures = []
    for step in STEPS[request.slip]:
        for capacity in step:
            signer = slip.signed.get(capacity, "")
            told = SlipSignature(capacity, names.get(signer, signer), "")
            signatures.append(known.get(capacity, told))
    status = "in transit" if slip.account == TRANSIT else "requested"
    if shipped:
        return replace(shipped, status=status, signatures=signatures)
    return SlipPaper(
        serial=serial,
        slip=request.slip,
        status=status,
        training=table.row.training,
        table=table.id,
        game=table.status.title,
        currency=table.status.house.currency,
        whole_chips=all_whole(table.status.house.chips),
        day=request.day,
        shift=request.shift,
        time="",
        requested_by=names.get(request.supervisor, request.supervisor),
        chips=request.chips,
        total=request.total,
        signatures=signatures,
        void_reason="",
        void_signatures=[],
    )
