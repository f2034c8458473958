"""A retry is known by its digest, so a field that a command gains must stay out of that."""

import json
from pathlib import Path

from msgspec import NODEFAULT
from msgspec.structs import fields

from tablemgr.table.commands import COMMANDS

RELEASED = json.loads((Path(__file__).parents[1] / "released/table-api.json").read_text())


def released_fields(name):
    body = RELEASED["paths"][f"/api/v1/commands/{name}"]["post"]["requestBody"]
    reference = body["content"]["application/json"]["schema"]["$ref"]
    return set(RELEASED["components"]["schemas"][reference.rpartition("/")[2]]["properties"])


def test_the_fields_that_commands_have_gained_are_just_those_left_out_of_digests():
    names = [name for name in COMMANDS if f"/api/v1/commands/{name}" in RELEASED["paths"]]
    assert "bet" in names
    for name in names:
        command = COMMANDS[name]
        defaults = {field.name: field.default for field in fields(command)}
        gained = set(defaults) - released_fields(name)
        assert gained == set(command.later_fields), name
        assert NODEFAULT not in [defaults[field] for field in gained], name


def test_a_later_field_counts_once_it_is_used():
    bet = {"id": "1", "prompt": 9, "seat": 3, "amount": 500}
    assert COMMANDS["bet"](**bet).digest("11") != COMMANDS["bet"](**bet, spot="tie").digest("11")
