"""floor.toml, the connection that it describes, and enrolment."""

import ipaddress
import ssl
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablemgr.files import Section, read_toml
from tablemgr.http_client import HttpClient
from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.link import wire
from tablemgr.refusal import BadInput, Refusal, RefusalCode
from tablemgr.service.folder import check_folder, load_key, replace_private
from tablemgr.staff.copies import CONTACT_FILE, LINK_FILE
from tablemgr.staff.database import Staff

TIMEOUT_S = 20.0
Answer = TypeVar("Answer")


class Unreachable(BadInput):
    """The floor did not answer, or something else did."""


class _Problem(msgspec.Struct):
    code: RefusalCode
    message: str


class _Failure(msgspec.Struct):
    error: _Problem


@dataclass(frozen=True)
class FloorAddress:
    url: str
    ca_file: Path | None = None
    allow_http: bool = False

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            extras = parts.path.strip("/") or parts.query or parts.username or parts.port == 0
            usable = parts.scheme in ("http", "https") and parts.hostname and not extras
        except ValueError:
            usable = False
        if not usable or not self.url.isprintable() or " " in self.url:
            raise BadInput(f"The floor's address is like https://floor.pit, not {self.url!r}")
        if parts.scheme == "http" and not (self.allow_http or _is_loopback(parts.hostname or "")):
            raise BadInput(
                f"{self.url}: plain HTTP would show the journal and the staff's hashes to the "
                "network, and let it give orders. Use https, or allow it with --allow-http"
            )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def read_link(folder: Path) -> FloorAddress | None:
    """None if the table is not enrolled."""
    path = folder / LINK_FILE
    if not path.exists():
        return None
    top = Section(read_toml(path), str(path)).only("url", "ca_file", "allow_http")
    url, ca_file = top.text("url"), top.text("ca_file", "")
    allow_http = top.flag("allow_http", False)
    try:
        return FloorAddress(url, folder / ca_file if ca_file else None, allow_http)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def write_link(folder: Path, link: FloorAddress) -> None:
    values = {"url": link.url, "ca_file": str(link.ca_file.resolve()) if link.ca_file else ""}
    lines = ["# Written by tablemgr floor enrol. Without this file the table works alone."]
    for key, value in (values | {"allow_http": link.allow_http}).items():
        lines.append(f"{key} = {msgspec.json.encode(value).decode()}")
    replace_private(folder / LINK_FILE, "\n".join([*lines, ""]).encode())


class Connection:
    def __init__(self, link: FloorAddress, key: Ed25519PrivateKey | None = None) -> None:
        self.link = link
        self._key = key
        trust = None
        if urlsplit(link.url).scheme == "https":
            try:
                trust = ssl.create_default_context(cafile=link.ca_file)
            except OSError as error:
                raise BadInput(f"{link.ca_file}: is not a CA's certificate: {error}") from None
        try:
            self._http = HttpClient(link.url, TIMEOUT_S, trust)
        except ValueError as error:
            raise Unreachable(f"{link.url}: cannot be reached: {error}") from None

    def close(self) -> None:
        self._http.close()

    def call(self, name: str, message: object, answer: type[Answer]) -> Answer:
        """Raises the floor's Refusal, or Unreachable."""
        path, body = f"{wire.PATH}/{name}", msgspec.json.encode(message)
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers[wire.SIGNATURE] = wire.sign(self._key, path, body)
        try:
            status, content = self._http.request("POST", path, body, headers, wire.MAX_BODY_BYTES)
        except ConnectionError as error:
            raise Unreachable(f"{self.link.url}: cannot be reached: {error}") from None
        try:
            if status == HTTPStatus.OK:
                return msgspec.json.decode(content, type=answer)
            problem = msgspec.json.decode(content, type=_Failure).error
        except (ValueError, RecursionError):
            raise Unreachable(f"{self.link.url}: answered {status}, not as a floor does") from None
        raise Refusal(problem.message, problem.code)


def enrol(folder: Path, link: FloorAddress, code: str) -> wire.Enrolled:
    """A table that is running starts to ship by itself."""
    check_folder(folder)
    key = load_key(folder)
    with Journal(folder) as journal:
        table, first = journal.created().table, next(journal.rows(1, 1))[1].decode()
        epoch_seq = max((entry.seq for entry in journal.marked(lifecycle.EpochStarted)), default=1)
    request = wire.Enrol(table, chain.public_hex(key), code.strip(), first, epoch_seq)
    with closing(Connection(link, key)) as connection:
        enrolled = connection.call("enrol", request, wire.Enrolled)
    with closing(Staff(folder)) as staff:
        staff.forget_versions()
    try:
        write_link(folder, link)
        (folder / CONTACT_FILE).touch(mode=0o600)
    except OSError as error:
        raise BadInput(f"{folder / LINK_FILE}: cannot be written: {error.strerror}") from None
    return enrolled
