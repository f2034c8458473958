"""A Flask app from a list of routes. Whatever is not among them is closed."""

import logging
import traceback
from collections.abc import Callable, Collection, Iterable
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Flask, Response, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug.exceptions import HTTPException, UnsupportedMediaType
from werkzeug.routing import Rule

from tablemgr.pit.roles import Person
from tablemgr.refusal import BadInput, Refusal, RefusalCode
from tablemgr.web.shared import guards
from tablemgr.web.shared.routes import API, OPEN, Route

MAX_BODY_BYTES = 16 * 1024
STATUS: dict[RefusalCode, int] = {
    "invalid": 400,
    "signed-out": 401,
    "forbidden": 403,
    "needs-approval": 403,
    "not-found": 404,
    "not-allowed": 409,
    "needs-confirmation": 409,
    "stale": 409,
    "stopped": 409,
    "id-reused": 409,
    "locked": 429,
    "busy": 503,
    "storage": 503,
}

log = logging.getLogger(__name__)


class Problem(Struct):
    code: str
    message: str


class Failure(Struct):
    error: Problem


class LazyRule(Rule):
    """It compiles its URL builder only on use. Doing that for every route slows an app's start."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        return lambda rule, **values: Rule._compile_builder(rule, append_unknown)(rule, **values)


def make_app(
    routes: Iterable[Route], hosts: Collection[str], identify: Callable[[], Person | None]
) -> Flask:
    """`identify` says who sent the present request."""
    app = Flask("tablemgr.web", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, PROVIDE_AUTOMATIC_OPTIONS=False)
    app.url_map.merge_slashes = False
    app.url_rule_class = LazyRule
    declared = app.extensions["routes"] = {f"{one.method} {one.path}": one for one in routes}
    for endpoint, route in declared.items():
        app.add_url_rule(route.path, endpoint, partial(_serve, route), methods=[route.method])

    @app.before_request
    def admit() -> None:
        guards.check_origin(hosts)
        if request.endpoint is None:
            return  # Flask answers 404 or 405.
        route = declared.get(request.endpoint)
        if route is None:
            raise Refusal("This route has no rule, so it is closed", "forbidden")
        if route.access != OPEN:
            g.person = person = identify()
            if person is None:
                raise Refusal("Sign in first", "signed-out")
            if person.role not in route.access:
                roles = ", ".join(sorted(route.access))
                raise Refusal(f"This is not for a {person.role}, but for: {roles}", "forbidden")

    app.after_request(guards.secure)
    app.register_error_handler(Exception, _failed)
    return app


def current_person() -> Person:
    person: Person = g.person
    return person


def json_response(value: object, status: int = 200) -> Response:
    body = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return Response(body, status, mimetype="application/json")


def _serve(route: Route, **parameters: Any) -> ResponseReturnValue:
    if route.body:
        # No form on another site can send this type without asking first.
        if request.mimetype != "application/json":
            raise UnsupportedMediaType("Send the body as Content-Type: application/json")
        try:
            parameters["body"] = msgspec.json.decode(request.get_data(), type=route.body)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"The request's body is wrong: {error}", "invalid") from None
    answer = route.handler(**parameters)
    if route.answer and not isinstance(answer, Response):
        return json_response(answer)
    return answer  # type: ignore[no-any-return]


def _failed(error: Exception) -> ResponseReturnValue:
    headers = {}
    if isinstance(error, Refusal):
        status, problem = STATUS[error.code], Problem(error.code, error.message)
    elif isinstance(error, BadInput):
        status, problem = 400, Problem("invalid", str(error))
    elif isinstance(error, HTTPException) and error.code:
        status, headers = error.code, {k: v for k, v in error.get_headers() if k == "Allow"}
        limit = f"The body is larger than the limit, {request.max_content_length} bytes"
        message = limit if status == 413 else error.description or error.name
        problem = Problem("not-found" if status == 404 else "invalid", message)
    else:
        # Where it failed, but not the error's own words: they could name a secret card.
        trace = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s failed with %s\n%s", request.endpoint, type(error).__name__, trace)
        status, problem = 500, Problem("fault", "The software failed. The log says where")
    if request.path.startswith(API):
        return json_response(Failure(problem), status), headers
    if status == HTTPStatus.UNAUTHORIZED:
        # The page that signs people in leads on to the one that was asked for.
        wanted = {"next": request.full_path.rstrip("?")} if request.method == "GET" else {}
        return redirect(f"/pit?{urlencode(wanted)}".rstrip("?"))
    return render_template("error.html", message=problem.message), status, headers
