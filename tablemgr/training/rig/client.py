"""A small client of a table's API."""

from http import HTTPStatus
from typing import Any

import msgspec

from tablemgr.http_client import HttpClient
from tablemgr.refusal import Refusal
from tablemgr.web.shared.routes import API

MOST_BYTES = 64 << 20


class Client:
    """One person's connection. A refusal comes back as the Refusal that the table raised."""

    def __init__(self, url: str) -> None:
        self._http = HttpClient(url, timeout_s=60)
        self.token = ""

    def close(self) -> None:
        self._http.close()

    def sign_in(self, staff: str, pin: str) -> None:
        self.token = self.request("POST", "/session", {"staff": staff, "pin": pin})["token"]

    def request(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        sent = None if body is None else msgspec.json.encode(body)
        status, content = self._http.request(method, API + path, sent, headers, MOST_BYTES)
        answer = msgspec.json.decode(content)
        if status != HTTPStatus.OK:
            raise Refusal(answer["error"]["message"], answer["error"]["code"])
        return answer
