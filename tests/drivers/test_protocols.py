"""Each protocol's own messages, as bytes written out by hand."""

from functools import reduce
from operator import xor

import pytest

from drivers.shoe.protocols import make_codec
from drivers.shoe.reports import Position, Result

MAP = {"1010": "As", "4130": "Kd", "0ab7": "Th"}
ACK = bytes.fromhex("04 D0 04 00 FF 28")
NAK = bytes.fromhex("05 D1 04 00 01 FF 25")


def words(reports):
    """A card is its value, "+" if late; a doubt is "?" and its candidate."""
    signs = {"card": "", "doubt": "?"}
    return " ".join(
        "+" * report.late + signs.get(report.kind, report.kind) + (report.card or "")
        for report in reports
    )


def decode(protocol, data, code_map=MAP, **options):
    codec = make_codec(protocol, code_map, double_read_ms=0, **options)
    return words(codec.feed(data) + codec.cut_off())


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"[Manual Burn Cards]<Card:4S>", "4s"),
        (b" [Game]<Card:10H> \r\n[GameAlarm] <Card:TH>\0<Card:AC>", "Th Th Ac"),
        (b"[Game]<Game>", "unread"),
        (b"[Game]<Alarm:E3 Card Not Read>", "alarm"),
        (b"<W0x01>", "notice"),
        (b"\xff\xfe[Game]<Card:4S>", "notice 4s"),
        (b"\xff" * 28 + b"[Game]<Card:4S>", "? 4s"),
        (b"[Game]<Card:1S>", "?"),
        (b"[Game]<Card>4S>", "?"),
        (b"[Game]Card:4S>", "?"),
        (b"[Game]<Card:4S[Game]<Card:5S>", "? 5s"),
        (b"[Game][Game]<Card:5S>", "? 5s"),
        (b"[Game]<Card:4", "?"),
    ],
)
def test_beetek(data, expected):
    assert decode("beetek", data) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"1010\r4130\n1010\r\n\x024130\x03", "As Kd As Kd"),
        (b"\x021010\r\n\x03\r\n", "As"),
        (b"]C01010\r", "As"),
        (b"0AB7\r0ab7\r", "Th Th"),
        (b"ab7\r", "?"),
        (b"NR\r\n", "unread"),
        (b"\x001010\r", "notice As"),
        (b"\xff\xff\xff\xff\xff1010\r", "?As"),
        (b"\x0210\x024130\x03", "? Kd"),
        (b"x\xffq1010\r91010\r", "?As ?"),
        (b"1010", "?As"),
    ],
)
def test_line(data, expected):
    assert decode("line", data) == expected


def test_the_end_of_a_long_code_is_not_taken_for_a_short_one():
    codes = {"2": "2s", "12": "Qs"}
    assert decode("line", b"\xb12\r", codes) == "?2s"
    codec = make_codec("line", codes)
    assert words(codec.feed(b"1") + codec.silence() + codec.feed(b"2\r")) == "? ?2s"


def test_a_repeat_is_suppressed_doubted_or_counted_by_its_time():
    codec = make_codec("line", MAP, suppress_ms=100, double_read_ms=750)
    heard = [words(codec.feed(b"1010\r", now_s)) for now_s in (0, 0.05, 0.6, 2)]
    assert heard == ["As", "notice", "?As", "As"]


@pytest.mark.parametrize(("acknowledge", "reply"), [(True, b"\x06"), (False, b"")])
def test_line_acknowledges_only_if_asked(acknowledge, reply):
    codec = make_codec("line", MAP, acknowledge=acknowledge)
    codec.feed(b"1010\r\n")
    assert (codec.take_reply(), codec.take_reply()) == (reply, b"")


def packet(code, status=0, opcode=0xF3):
    body = bytes([5 + len(code), opcode, 0, status, 1]) + code
    return body + (0x10000 - sum(body)).to_bytes(2)


ACE, KING = packet(b"1010"), packet(b"4130")
ACE_AGAIN, KING_AGAIN = packet(b"1010", 1), packet(b"4130", 1)
BAD_KING = KING[:-1] + b"\0"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (bytes.fromhex("09 F3 00 00 01 31 30 31 30 FE 41"), "As"),
        (ACE + ACK + ACE + NAK, "As As"),
        (packet(b"NR"), "unread"),
        (ACE + ACE_AGAIN, "As ?As"),
        (ACE_AGAIN, "?As"),
        (ACE + KING_AGAIN, "As notice Kd"),
        (BAD_KING + KING_AGAIN, "notice Kd"),
        (BAD_KING + ACE, "? As"),
        (BAD_KING * 3 + ACE_AGAIN, "? notice As"),
        (b"\x00" + ACE, "notice As"),
        (b"\xf0" + KING[1:] + ACE, "? As"),
        (packet(b"10", 2) + packet(b"10"), "As"),
        (packet(b"41", 2) + packet(b"41", 3) + packet(b"30") + packet(b"30", 1), "Kd ?Kd"),
        (packet(b"41", 2), "?"),
        (packet(b"", opcode=0xF6), "notice"),
        (packet(b"9999"), "?"),
        (packet(b"1010", 0x20) + packet(b"1010", 0xF1), "As ?As"),
        (b"1010", "?As"),
        (b"NR", "?"),
        (b"4130\r\n" + ACE, "?Kd As"),
    ],
)
def test_ssi(data, expected):
    assert decode("ssi", data) == expected


def test_ssi_asks_for_a_damaged_packet_again():
    codec = make_codec("ssi", MAP)
    assert (codec.feed(BAD_KING), codec.take_reply(), codec.take_reply()) == ([], NAK, b"")
    assert (words(codec.feed(KING_AGAIN)), codec.take_reply()) == ("notice Kd", ACK)


def test_ssi_never_counts_a_resent_card_that_staff_were_asked_about():
    codec = make_codec("ssi", MAP)
    codec.feed(ACE + KING[:8])
    assert codec.take_reply() == ACK
    assert (codec.silence(), codec.take_reply()) == ([], NAK)
    assert words(codec.silence() + codec.feed(KING_AGAIN)) == "? ?Kd"


def frame(number, letter, *payload, copies=3):
    body = f"{number}{letter}".encode() + bytes([*payload, 3])
    return (b"\x05" + body + b"%02X" % reduce(xor, body)) * copies


START = bytes.fromhex("05 30 53 03 36 30") * 3
NO_VALUE = bytes.fromhex("05 31 44 81 80 03 37 37") * 3
IT_IS_THE_QUEEN = bytes.fromhex("05 35 49 81 AC 03 35 32") * 3


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (START + NO_VALUE, "notice unread"),
        (NO_VALUE + frame(2, "I", 0x81, 0xAC) + frame(3, "I", 0x81, 0xAC), "unread +Qc notice"),
        (frame(1, "D", 0x81, 0x91) + frame(2, "d", 0x80, 0xBD), "Ad Ks"),
        (frame(9, "D", 0x81, 0xCA) + frame(1, "D", 0x81, 0xCA), "Th Th"),
        (frame(8, "D", 0x81, 0xCA) + frame(1, "D", 0x91, 0x92), "Th ? 2d"),
        (frame(1, "D", 0x81, 0xCA, copies=4), "Th ?"),
        (frame(1, "D", 0x81, 0xCA)[:-3], "Th notice"),
        (frame(1, "D", 0x81, 0xCA)[3:], "notice Th"),
        (frame(1, "D", 0xC0, 0x93) + frame(2, "D", 0xD3, 0x80), "3d notice"),
        (frame(1, "R", 0x81, 0xCA) + frame(2, "i", 0x81, 0xCA), "notice +Th notice +Th"),
        (frame(1, "d", 0xA0, 0xCA) + frame(2, "R", 0x81, 0xCA), "Th notice"),
        (frame(1, "d", 0xA0, 0x80) + frame(2, "i", 0x81, 0xCA), "unread notice +Th"),
        (frame(1, "M", *b"12 AB0") + frame(2, "L", 0x81), "notice notice"),
        (frame(1, "D", *b"AB"), "?"),
        (frame(1, "C") + frame(2, "G", 0x91) + frame(3, "P"), "cut-card notice notice"),
        (frame(1, "E", 0x82) + frame(2, "e", 0x82), "alarm notice"),
        (frame(1, "P") + START + frame(1, "P"), "notice alarm notice"),
        (frame(1, "Z", 0x81), "?"),
    ],
)
def test_angel_eye(data, expected):
    assert decode("angel-eye", data) == expected


def test_angel_eye_says_which_unread_card_a_late_value_is_for():
    others = b"".join(frame(n, "D", at, 0x80) for n, at in ((2, 0x91), (3, 0x82), (4, 0x92)))
    *_, value = make_codec("angel-eye").feed(NO_VALUE + others + IT_IS_THE_QUEEN)
    assert (value.card, value.unread_after, value.position) == ("Qc", 3, Position("player", 1))


@pytest.mark.parametrize(
    "before",
    [
        b"",
        frame(1, "D", 0x81, 0x80),
        frame(2, "d", 0xA0, 0x80) + frame(3, "d", 0xA0, 0x80) + frame(4, "R", 0x81, 0x80),
    ],
    ids=["no draw", "lost reports", "two overdrawn cards"],
)
def test_angel_eye_matches_no_value_to_a_draw_that_it_is_unsure_of(before):
    *_, value = make_codec("angel-eye").feed(before + IT_IS_THE_QUEEN)
    assert (value.card, value.unread_after) == ("Qc", None)


@pytest.mark.parametrize(
    ("byte", "result"),
    [
        (0xC2, Result("banker", player_pair=False, banker_pair=True)),
        (0x91, Result("player", player_pair=True, banker_pair=False)),
        (0xA3, Result("tie", player_pair=True, banker_pair=True)),
        (0xD0, Result("banker", player_pair=False, banker_pair=False)),
        (0xF0, Result("forced-end", player_pair=False, banker_pair=False)),
        (0xB0, None),
    ],
)
def test_angel_eye_gives_the_shoes_own_result(byte, result):
    [report] = make_codec("angel-eye").feed(frame(1, "G", byte))
    assert (report.kind, report.result) == ("notice", result)


def test_angel_eye_asks_once_about_a_lost_report():
    codec = make_codec("angel-eye")
    reports = codec.feed(frame(1, "P") + b"\xff" * 24) + codec.silence()
    assert words(reports + codec.feed(frame(3, "D", 0x81, 0x91))) == "notice ? Ad"
