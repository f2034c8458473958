"""Routes as data, each with who may use it. The app and the API document are built from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tablemgr.pit.roles import Roles

API = "/api/v1"
OPEN: Literal["open"] = "open"
Access = Roles | Literal["open"]
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    """The handler gets the path's parameters, and `body` if it has a type.

    It returns a value of type `answer`, sent as JSON, or else a Flask response.
    """

    method: str
    path: str
    access: Access
    handler: Callable[..., Any]
    summary: str
    body: type | None = None
    answer: type | None = None
    streams: bool = False  # The answer is a stream of such values.
    query: tuple[str, ...] = ()  # The terms that its query string may have.
    token: str = ""  # What an open route's handler itself asks for, in place of a sign-in.


class Routes(list[Route]):
    def add(
        self,
        method: str,
        path: str,
        access: Access,
        *,
        body: type | None = None,
        answer: type | None = None,
        streams: bool = False,
        query: tuple[str, ...] = (),
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            summary = handler.__doc__ or ""
            self.append(Route(method, path, access, handler, summary, body, answer, streams, query))
            return handler

        return register
