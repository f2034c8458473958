"""Good input, mangled: each reader gives a result or its own refusal, and nothing else."""

import json
import random
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from drivers.shoe.code_map import format_code_map
from drivers.shoe.protocols import PROTOCOLS, make_codec
from hw_sim.codes import CODE_MAP
from hw_sim.deck import NEW_DECK
from hw_sim.encoders import ENCODERS
from tablemgr.audit.evidence.file import parse_evidence
from tablemgr.audit.evidence.verify import verify
from tablemgr.audit.games.stud.phh import audit_histories
from tablemgr.files import MAX_FILE_BYTES, read_toml
from tablemgr.floor.people.imports import read_players, read_staff
from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.link.client import read_link
from tablemgr.refusal import BadInput
from tablemgr.service.devices.shoe_settings import load_code_map
from tablemgr.service.folder import settings_text
from tablemgr.service.settings import read_settings
from tablemgr.training.rehearse.runner import rehearse
from tablemgr.training.rehearse.script import read_rehearsal
from tests.audit.records import play
from tests.evidence.making import made, redigested

REHEARSALS = Path(__file__).parents[2] / "rehearsals"
HANDS = Path(__file__).parents[1] / "released" / "stud.phhs"
VALUES = (
    *(b"0", b"-1", b"1", b"9", b"2.5", b"0.001", b"1e400", b"1e-400", b"nan", b"inf", b"-inf"),
    *(b"9" * 30, b"9" * 5000, b"0x" + b"f" * 5000, b"1e" + b"9" * 30, b"true", b"1979-05-27"),
    *(b'""', b'" "', b'"a"', b'"\\u0000"', b'"../.."', b'"??"', b'"As"', '"²٣ß"'.encode()),
    *(b"[]", b"[[]]", b"[0]", b'[""]', b"[1, 2]", b"[[1, 2]]", b"[{}]", b"{}", b"{ 1 = [] }"),
    *(b"[" * 2000, b"[" * 300 + b"]" * 300, b'"' + b"a" * 200_000 + b'"'),
)
PLAYERS = 'card,name,tier,credit limit,excluded\nP1,"Ng, Zoe",Gold,"5,000",no\n007,Guest,,,yes\n'
STAFF = "id,name,role,pin\n11,Zoe Ng,dealer,4821\n021,Guest,supervisor,\n"
WORD = re.compile(rb"[\w.?-]+")


def mangled(good, luck):
    lines = good.splitlines(keepends=True)
    for _ in range(luck.choice((1, 1, 1, 2, 5))):
        at = luck.randrange(len(lines))
        line = lines[at]
        cut, word = luck.randint(0, len(line)), luck.choice([None, *WORD.finditer(line)])
        match luck.randrange(8):
            case 0 | 1 | 2 if b"=" in line:
                line = line.partition(b"=")[0] + b"= " + luck.choice(VALUES) + b"\n"
            case 3 | 4 | 5 if word:
                other = luck.choice(luck.choice((WORD.findall(good), VALUES))).strip(b'"')
                line = line[: word.start()] + other + line[word.end() :]
            case 6:
                line = luck.choice((b"", luck.choice(lines), line + luck.choice(lines)))
            case _:
                line = line[:cut] + luck.randbytes(luck.randint(0, 3)) + line[cut + 1 :]
        lines[at] = line
    return b"".join(lines)


def table_toml(game):
    """With its examples switched on."""
    text = re.sub(r"^# (?=\w+ = |\[\[)", "", settings_text(game, "T1"), flags=re.M)
    if "hit" not in GAMES[game].actions:
        text = re.sub('"(hit|stand)"', '"fold"' if game == "stud" else '"call-floor"', text)
        text = text if game == "stud" else text.replace("seat = 3\n", "")
    return re.sub(r"^(#.*)?\n", "", re.sub("code_map|spread", "#", text), flags=re.M)


def read_table_toml(path):
    return read_settings(path.parent)


def first_rounds(game):
    text = re.sub(r"^(#.*)?\n", "", (REHEARSALS / f"{game}-rules.toml").read_text(), flags=re.M)
    return "[[round]]".join(text.split("[[round]]")[:3])


READERS = {
    "hands.phhs": (HANDS.read_text, audit_histories),
    "quick-seven.toml": (lambda: first_rounds("quick-seven"), read_rehearsal),
    "stud.toml": (lambda: first_rounds("stud"), read_rehearsal),
    "codes.csv": (lambda: format_code_map(CODE_MAP), load_code_map),
    "baccarat.toml": (lambda: first_rounds("baccarat"), read_rehearsal),
    "blackjack.toml": (lambda: first_rounds("blackjack"), read_rehearsal),
    "players.csv": (lambda: PLAYERS, read_players),
    "staff.csv": (lambda: STAFF, read_staff),
    **{f"{game}/table.toml": (partial(table_toml, game), read_table_toml) for game in GAMES},
    "floor.toml": (
        lambda: 'url = "https://a.pit:1"\nca_file = ""\n',
        lambda p: read_link(p.parent),
    ),
}


@pytest.fixture(params=READERS)
def reader(request, tmp_path):
    """The good bytes, and a function that reads bytes as that file."""
    (good, read), path = READERS[request.param], tmp_path / request.param
    path.parent.mkdir(exist_ok=True)

    def read_bytes(content):
        path.write_bytes(content)
        return read(path)

    return good().encode(), read_bytes


def test_a_mangled_file_is_read_or_refused_by_name(reader, tmp_path):
    (good, read), luck, refused = reader, random.Random(1), 0
    assert read(good)
    for _ in range(settings.default.max_examples * 6):
        try:
            read(mangled(good, luck))
        except BadInput as refusal:
            assert str(tmp_path) in str(refusal)
            refused += 1
    assert refused


def test_a_file_past_the_limit_is_refused_unread(reader):
    good, read = reader
    with pytest.raises(BadInput, match=r"is larger than \d+ MiB"):
        read(good + b"\n" * MAX_FILE_BYTES)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a = " + "[" * 16 + "]" * 16, "nested more than 16 deep"),
        ("a = " + "{ a = " * 9000, "nested more than 16 deep"),
        ("a =\xa01", "no-break space"),
        ('a."b".' * 500_000 + "a = 1", "nested more than 16 deep"),
        *(
            (f"a = {number}", "more than 40 digits")
            for number in ("9" * 5000, "0x" + "f" * 40, "1e40")
        ),
    ],
    ids=lambda text: text[:12],
)
def test_toml_that_cannot_be_used_is_refused_with_the_cause(tmp_path, text, said):
    (tmp_path / "deep.toml").write_text(text)
    with pytest.raises(BadInput, match=said):
        read_toml(tmp_path / "deep.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encoding_and_line_ends_change_nothing(reader, encoding, line_end):
    good, read = reader
    saved = good.decode().replace("\n", line_end).encode(encoding)
    assert repr(read(saved)) == repr(read(good))


@pytest.mark.parametrize("game", games_with_rounds())
def test_a_mangled_rehearsal_that_can_be_read_is_played_to_a_result(tmp_path, game):
    good, luck, path, rounds = first_rounds(game).encode(), random.Random(2), tmp_path / "r", []
    while len(rounds) < settings.default.max_examples // 2:
        path.write_bytes(mangled(good, luck))
        with suppress(BadInput):
            rounds += read_rehearsal(path)
    assert [result.name for result in rehearse(rounds)] == [one.name for one in rounds]


@pytest.mark.parametrize("game", games_with_rounds())
def test_mangled_evidence_gets_a_verdict_or_a_refusal(bare, game):
    """Its digest is made again where it still parses, so that the entries are reached."""
    table, luck, verdicts = play(bare(game), 2), random.Random(4), 0
    good = json.dumps(made(table.journal, 2, signed=False), indent=1).encode()
    for _ in range(settings.default.max_examples):
        content = mangled(good, luck)
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            content = json.dumps(redigested(json.loads(content))).encode()
        with suppress(BadInput):
            verify(parse_evidence(content, "file"), "file")
            verdicts += 1
    assert verdicts


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_codec_survives_mangled_frames_and_reads_the_next_card(protocol):
    luck, encoder, codec = random.Random(3), ENCODERS[protocol](), make_codec(protocol, CODE_MAP)
    for _ in range(settings.default.max_examples * 20):
        cards = luck.choices((None, *NEW_DECK), k=4)
        stream = bytearray(b"".join(frame for card in cards for frame in encoder.card(card)))
        for _ in range(luck.randint(1, 4)):
            at = luck.randrange(len(stream))
            stream[at : at + luck.randint(0, 2)] = luck.randbytes(luck.randint(0, 2))
        reports = codec.feed(bytes(stream)) + codec.cut_off()
        assert {report.card for report in reports} <= {None, *NEW_DECK}
    assert "9c" in [report.card for report in codec.feed(b"".join(encoder.card("9c")))]
