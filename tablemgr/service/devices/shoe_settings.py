"""The parts of table.toml that describe hardware."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from drivers.shoe.code_map import BadCodeMap, parse_code_map
from drivers.shoe.ports import check_port
from drivers.shoe.protocols import NEED_CODE_MAP, PROTOCOLS
from drivers.shoe.scans import DOUBLE_READ_MS
from tablemgr.files import Section, read_text
from tablemgr.refusal import BadInput


@dataclass(frozen=True)
class ShoeSettings:
    port: str
    protocol: str = "beetek"
    baud: int | None = None
    code_map: Mapping[str, str] | None = None
    double_read_ms: int = int(DOUBLE_READ_MS)
    suppress_ms: int = 0
    acknowledge: bool = False


def read_shoe(section: Section, folder: Path) -> ShoeSettings:
    section.only(*ShoeSettings.__dataclass_fields__)
    port, protocol = section.text("port"), section.choice("protocol", PROTOCOLS, "beetek")
    try:
        check_port(port)
    except ValueError as error:
        raise section.wrong("port", f"is wrong: {error}") from None
    return ShoeSettings(
        port,
        protocol,
        section.integer("baud", 300, 921_600) if "baud" in section else None,
        read_code_map(section, folder) if protocol in NEED_CODE_MAP else None,
        section.integer("double_read_ms", 0, 5000, int(DOUBLE_READ_MS)),
        section.integer("suppress_ms", 0, 5000, 0),
        section.flag("acknowledge", False),
    )


def read_code_map(section: Section, folder: Path) -> dict[str, str]:
    if "code_map" not in section:
        problem = "is missing: name a CSV file of code,card. `tablemgr shoe learn` makes one"
        raise section.wrong("code_map", problem)
    try:
        return load_code_map(folder / section.text("code_map"))
    except BadInput as error:
        raise section.wrong("code_map", f"is wrong: {error}") from None


def load_code_map(path: Path) -> dict[str, str]:
    try:
        return parse_code_map(read_text(path, "CSV"), str(path))
    except BadCodeMap as error:
        raise BadInput(str(error)) from None
