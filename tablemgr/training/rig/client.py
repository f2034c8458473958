"""A small client of a table's API."""

import http.client
from typing import Any
from urllib.parse import urlsplit

import msgspec

from tablemgr.refusal import Refusal
from tablemgr.web.shared.routes import API


class Client:
    """One person's connection. A refusal comes back as the Refusal that the table raised."""

    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.token = ""

    def close(self) -> None:
        self._connection.close()

    def sign_in(self, staff: str, pin: str) -> None:
        self.token = self.request("POST", "/session", {"staff": staff, "pin": pin})["token"]

    def request(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        sent = (method, API + path, None if body is None else msgspec.json.encode(body), headers)
        try:
            self._connection.request(*sent)
            response = self._connection.getresponse()
        except ConnectionError:
            # The server closes an idle connection. A command's id makes it safe to send again.
            self._connection.close()
            self._connection.request(*sent)
            response = self._connection.getresponse()
        answer = msgspec.json.decode(response.read())
        if response.status != 200:
            raise Refusal(answer["error"]["message"], answer["error"]["code"])
        return answer
