"""Guards against other sites, and the headers of every response."""

from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Response, request

from tablemgr.refusal import Refusal

LOOPBACK = ("localhost", "127.0.0.1", "::1")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def check_origin(hosts: Collection[str]) -> None:
    host = request.headers.get("Host", "").lower()
    # A foreign name that resolves to this box would let its site read our answers.
    if _name(host) not in (*LOOPBACK, *hosts):
        how = "add its name to hosts under [web], or on the floor with --host"
        raise Refusal(f"This Host is not allowed: {how}", "invalid")
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    foreign = site in ("cross-site", "same-site") or (
        origin is not None and origin.lower().partition("://")[2] != host
    )
    follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    if foreign and not follows_link:
        raise Refusal("Requests from another site are refused", "forbidden")


def secure(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None
