"""The one HTTP client: a kept-alive connection that follows no redirect and uses no proxy."""

import ssl
from collections.abc import Mapping
from typing import NamedTuple

import urllib3

# A server may close an idle connection. Every request of ours is safe to send a second time.
_SEND_AGAIN = urllib3.Retry(total=1, connect=0, other=0, redirect=False, allowed_methods=None)


class Answer(NamedTuple):
    status: int
    body: bytes


class HttpClient:
    def __init__(self, url: str, timeout_s: float, trust: ssl.SSLContext | None = None) -> None:
        self._pool = urllib3.connection_from_url(
            url, timeout=timeout_s, retries=_SEND_AGAIN, **({"ssl_context": trust} if trust else {})
        )

    def close(self) -> None:
        self._pool.close()

    def request(
        self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], most: int
    ) -> Answer:
        """Reads up to `most` bytes of the answer. Raises ConnectionError if none comes."""
        try:
            response = self._pool.urlopen(
                method, path, body, headers, redirect=False, preload_content=False
            )
            with response:
                return Answer(response.status, response.read(most))
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", None) or error
            raise ConnectionError(str(cause.__cause__ or cause)) from None
