"""The OpenAPI document, from the routes and their types."""

import inspect
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from tablemgr.web.shared.app import Failure
from tablemgr.web.shared.routes import API, OPEN, Route

_PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


def document(title: str, routes: Iterable[Route]) -> dict[str, Any]:
    listed = [route for route in routes if route.path.startswith(API)]
    kinds = (kind for route in listed for kind in (route.body, route.answer) if kind)
    types = list(dict.fromkeys((Failure, *kinds)))
    references, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(types, references, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route in listed:
        path = _PARAMETER.sub(r"{\2}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": title, "version": "1", "description": "Amounts are in minor units."},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: dict[type, dict[str, Any]]) -> dict[str, Any]:
    def content(kind: type, media: str = "application/json") -> dict[str, Any]:
        return {"content": {media: {"schema": schemas[kind]}}}

    media = "text/event-stream" if route.streams else "application/json"
    who = "Open to all." if route.access == OPEN else f"Roles: {', '.join(sorted(route.access))}."
    if route.token:
        who = f"It needs {route.token}, and takes no sign-in."
    operation: dict[str, Any] = {
        "summary": inspect.cleandoc(route.summary).partition("\n")[0],
        "description": f"{inspect.cleandoc(route.summary)}\n\n{who}",
        "security": [] if route.access == OPEN and not route.token else [{"token": []}],
        "parameters": [
            {
                "name": name,
                "in": "path",
                "required": True,
                "schema": {"type": "integer" if converter == "int" else "string"},
            }
            for converter, name in _PARAMETER.findall(route.path)
        ]
        + [{"name": name, "in": "query", "schema": {"type": "string"}} for name in route.query],
        "responses": {
            "200": {"description": "Done"} | (content(route.answer, media) if route.answer else {}),
            "default": {"description": "Refused: nothing changed"} | content(Failure),
        },
    }
    if route.body:
        operation["requestBody"] = {"required": True} | content(route.body)
    return operation
