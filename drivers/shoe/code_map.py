"""Code maps: which card each of a scanner's codes stands for, as CSV saved from a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping

from drivers.shoe.scans import NO_READ

MAX_CODE_CHARS = 120
DECK = tuple(rank + suit for suit in "shcd" for rank in "A23456789TJQK")

RANKS = {"10": "T", "ten": "T", "ace": "A", "jack": "J", "queen": "Q", "king": "K"}
SUIT_SIGNS = str.maketrans("♠♤♥♡♣♧♦♢", "sshhccdd", "\ufe0e\ufe0f")
CARD = re.compile(
    r"(10|ten|ace|jack|queen|king|[2-9tjqka])\s*(?:of\s+)?(spades?|hearts?|clubs?|diamonds?|[shcd])"
)
HEADINGS = {"code": ("code", "codes", "barcode", "tag", "uid"), "card": ("card", "cards")}
# What a spreadsheet makes of digits in a column that is not text: 1.23E+11, 1010.0, 1,010.
REFORMATTED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([.,' \xa0\u202f]\d{3})+([.,]0+)?")

Row = tuple[int, list[str]]


class BadCodeMap(ValueError):
    """The message names the line and the cure."""


def parse_code_map(text: str, name: str = "the code map") -> dict[str, str]:
    """Codes in upper case, to cards. A card may have many codes, but a code only one card."""
    try:
        # The separator is whichever one sets most cards apart in cells of their own.
        rows = max((_rows(text, separator) for separator in ",;\t| "), key=_rows_with_cards)
    except csv.Error as error:
        raise BadCodeMap(f"{name}: is not CSV: {error}") from None
    rows, code_column, card_column = _body(rows)
    cards: dict[str, str] = {}
    lines: dict[str, int] = {}
    for line, cells in rows:
        padded = cells + [""] * max(code_column, card_column)
        code, card = _code(padded[code_column]), parse_card(padded[card_column])
        if card is None and cells[0].startswith("#"):
            continue
        if card is None:
            raise BadCodeMap(
                f'{name}, line {line}: "{padded[card_column][:40]}" is not a card. '
                "Write the code, then a rank and a suit, such as 4s or 10H."
            )
        if problem := _wrong_with(code):
            raise BadCodeMap(f"{name}, line {line}: {problem}")
        if cards.setdefault(code, card) != card:
            raise BadCodeMap(
                f"{name}, line {line}: the code {code} is {card} here but {cards[code]} on line "
                f"{lines[code]}. A code can stand for one card only."
            )
        lines.setdefault(code, line)
    if not cards:
        raise BadCodeMap(f"{name}: has no codes. Each line needs a code and a card: 1010,As")
    return cards


def format_code_map(code_map: Mapping[str, str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("code", "card"), *code_map.items()])
    return text.getvalue()


def missing_cards(code_map: Mapping[str, str]) -> list[str]:
    """Cards without a code. Each would stop the table whenever it is drawn."""
    mapped = set(code_map.values())
    return [card for card in DECK if card not in mapped]


def parse_card(text: str) -> str | None:
    """Reads 4s, 10H, Q♣ and "king of spades"."""
    card = CARD.fullmatch(text.translate(SUIT_SIGNS).strip().lower())
    return RANKS.get(card[1], card[1].upper()) + card[2][0] if card else None


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip().strip("\ufeff\u200b") for cell in r]) for r in reader]
    return [(line, cells) for line, cells in rows if any(cells)]


def _rows_with_cards(rows: list[Row]) -> int:
    return sum(len(cells) > 1 and any(map(parse_card, cells)) for _, cells in rows)


def _body(rows: list[Row]) -> tuple[list[Row], int, int]:
    """The rows below any titles and headings, and the columns of the code and the card."""
    first = next((n for n, row in enumerate(rows) if _rows_with_cards([row])), len(rows))
    for n in range(first):
        names = [cell.lower() for cell in rows[n][1]]
        code, card = ([name in HEADINGS[key] for name in names] for key in ("code", "card"))
        if code.count(True) == card.count(True) == 1:
            body = [row for row in rows[n + 1 :] if row[1] != rows[n][1]]
            return body, code.index(True), card.index(True)
    # A row that starts with something like a code is no title, however bad its card.
    while first and re.fullmatch(r"\S*\d\S*", rows[first - 1][1][0]):
        first -= 1
    body = rows[first:]
    used = sorted({n for _, cells in body for n, cell in enumerate(cells) if cell})
    left, right = used[:2] if len(used) > 1 else (0, 1)
    in_left, in_right = (
        sum(any(map(parse_card, cells[n : n + 1])) for _, cells in body) for n in (left, right)
    )
    return (body, right, left) if in_left > in_right else (body, left, right)


def _code(cell: str) -> str:
    """People keep leading zeros from a spreadsheet by typing '0010 or ="0010"."""
    quoted = re.fullmatch(r"""="(.*)"|'(.*)""", cell)
    return (quoted[1] or quoted[2] or "" if quoted else cell).upper()


def _wrong_with(code: str) -> str | None:
    if not code:
        return "the card has no code."
    if REFORMATTED.fullmatch(code):
        return (
            f'the code "{code}" looks like a number that a spreadsheet has reformatted. '
            "Format the column as text and enter the codes again."
        )
    if code == NO_READ:
        return f"{NO_READ} is what a scanner sends for a failed read, so it cannot be a card."
    if len(code) > MAX_CODE_CHARS or not (code.isascii() and code.isprintable()):
        return f"a code is up to {MAX_CODE_CHARS} ASCII characters, not {code[:40]!r}."
    return None
