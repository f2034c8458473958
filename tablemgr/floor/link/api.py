"""The routes that tables call. They are open to all, as a signature or a code is their rule."""

from flask import request

from tablemgr.floor.current import current_database
from tablemgr.floor.link import enrolment, sync
from tablemgr.link import wire
from tablemgr.refusal import Refusal
from tablemgr.web.shared.routes import OPEN, Routes

routes = Routes()


def allow_shipments() -> None:
    if request.path == f"{wire.PATH}/sync":
        request.max_content_length = wire.MAX_BODY_BYTES


def _check_signature(body: wire.Signed) -> None:
    signature = request.headers.get(wire.SIGNATURE, "")
    if not wire.is_signed(body.public_key, request.path, request.get_data(), signature):
        raise Refusal(f"The {wire.SIGNATURE} header does not fit the request", "forbidden")


@routes.add("POST", f"{wire.PATH}/enrol", OPEN, body=wire.Enrol, answer=wire.Enrolled)
def enrol(body: wire.Enrol) -> wire.Enrolled:
    """A table enrols, with a one-time code and a request signed by its key."""
    _check_signature(body)
    return enrolment.enrol(current_database(), body)


@routes.add("POST", f"{wire.PATH}/sync", OPEN, body=wire.Sync, answer=wire.Reply)
def hear(body: wire.Sync) -> wire.Reply:
    """A table ships entries and its status, signed, and fetches what waits for it."""
    _check_signature(body)
    return sync.answer_sync(current_database(), body)


@routes.add("POST", f"{wire.PATH}/trouble", OPEN, body=wire.Trouble, answer=wire.Reply)
def trouble(body: wire.Trouble) -> wire.Reply:
    """A table says, signed, why it cannot ship. The pit gets an alarm."""
    _check_signature(body)
    return sync.answer_trouble(current_database(), body)


@routes.add("POST", f"{wire.PATH}/copy", OPEN, body=wire.Fetch, answer=wire.Page)
def copy(body: wire.Fetch) -> wire.Page:
    """A new box fetches a dead one's journal, with a one-time code for that table."""
    return enrolment.page(current_database(), body)
