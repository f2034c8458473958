"""Signing in and out, at a table or on the floor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flask import Response, current_app, request
from msgspec import Struct

from tablemgr.pit.roles import EVERYONE, Person, Roles
from tablemgr.refusal import Refusal
from tablemgr.staff.sign_in import SESSION_S, Credentials
from tablemgr.table.commands.base import Word
from tablemgr.table.screen import Link
from tablemgr.web.shared.app import current_person, json_response
from tablemgr.web.shared.routes import API, OPEN, Routes

routes = Routes()


@dataclass(frozen=True)
class Entrance:
    """An app that serves these routes keeps one as "entrance"."""

    credentials: Credentials
    cookie: str  # Browsers share cookies between the ports of one host, so each app has its own.
    navigation: Sequence[tuple[Link, Roles]]
    dealers: Roles = frozenset()
    after_use: Callable[[], None] = lambda: None

    def token(self) -> str:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return token if scheme.lower() == "bearer" else request.cookies.get(self.cookie, "")

    def sender(self) -> Person | None:
        return self.credentials.signed_in(self.token())

    def pages(self, person: Person) -> list[Link]:
        return [link for link, allowed in self.navigation if person.role in allowed]


class SignIn(Struct, forbid_unknown_fields=True):
    staff: Word
    pin: Word
    to_deal: bool = False  # At a relief: anyone else is refused, and the tablet stays as it is.


class Session(Struct, omit_defaults=True):
    staff: Person
    deals: bool
    pages: list[Link]
    token: str = ""  # Only at sign-in.


def current_entrance() -> Entrance:
    entrance: Entrance = current_app.extensions["entrance"]
    return entrance


@routes.add("POST", f"{API}/session", OPEN, body=SignIn, answer=Session)
def sign_in(body: SignIn) -> Response:
    """Sign in. A browser keeps the cookie; a program sends `token` as a bearer token."""
    entrance = current_entrance()
    try:
        token, person = entrance.credentials.sign_in(body.staff, body.pin)
        if body.to_deal and person.role not in entrance.dealers:
            entrance.credentials.sign_out(token)
            raise Refusal(f"A {person.role} cannot take over the table", "forbidden")
        if earlier := request.cookies.get(entrance.cookie):  # A relief, on the same tablet.
            entrance.credentials.sign_out(earlier)
    finally:
        entrance.after_use()
    response = json_response(_session(person, token))
    response.set_cookie(
        entrance.cookie,
        token,
        SESSION_S,
        httponly=True,
        samesite="Strict",
        secure=request.is_secure,
    )
    return response


@routes.add("GET", f"{API}/session", EVERYONE, answer=Session)
def session() -> Session:
    """Who is signed in, and the pages that they can use."""
    return _session(current_person())


@routes.add("DELETE", f"{API}/session", EVERYONE, answer=dict)
def sign_out() -> Response:
    """Sign out."""
    entrance = current_entrance()
    entrance.credentials.sign_out(entrance.token())
    entrance.after_use()
    response = json_response({})
    response.delete_cookie(entrance.cookie)
    return response


def _session(person: Person, token: str = "") -> Session:
    entrance = current_entrance()
    return Session(person, person.role in entrance.dealers, entrance.pages(person), token)
