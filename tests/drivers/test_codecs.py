"""What holds for every protocol."""

import pickle
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.shoe.protocols import PROTOCOLS, make_codec, suggest_protocol
from hw_sim.codes import CODE_MAP
from hw_sim.deck import NEW_DECK
from hw_sim.encoders import ENCODERS

protocols = pytest.mark.parametrize("protocol", PROTOCOLS)


def frames(protocol, cards):
    encoder = ENCODERS[protocol]()
    return [b"".join(encoder.card(card)) for card in cards]


def decode(protocol, *chunks):
    codec = make_codec(protocol, CODE_MAP, double_read_ms=0)
    return [report for chunk in chunks for report in codec.feed(chunk)] + codec.cut_off()


def cards_of(reports):
    return [report.card for report in reports if report.kind == "card"]


def stops(reports):
    return any(report.kind in ("doubt", "alarm") for report in reports)


@protocols
def test_every_card_and_a_failed_read(protocol):
    *cards, failed = decode(protocol, *frames(protocol, [*NEW_DECK, None]))
    assert [(one.kind, one.card) for one in cards] == [("card", card) for card in NEW_DECK]
    assert failed.kind == "unread"


@protocols
def test_every_way_of_splitting_a_stream(protocol):
    """After each byte the codec is in one state however the bytes came, so no split can matter."""
    first, second, third, fourth = frames(protocol, ["4s", None, "Th", "Th"])
    stream = first + b"\xff" + second + third[:5] + third + fourth + first[:4]

    def after(*chunks):
        codec = make_codec(protocol, CODE_MAP, double_read_ms=0)
        reports = [report for chunk in chunks for report in codec.feed(chunk)]
        return reports, {
            name: vars(value) if hasattr(value, "__dict__") else value
            for name, value in vars(codec).items()
        }

    for end in range(1, len(stream) + 1):
        whole = after(stream[:end])
        for split in range(end):
            assert after(stream[:split], stream[split:end]) == whole


@protocols
@given(data=st.data())
def test_splits_change_nothing_in_a_damaged_stream(protocol, data):
    good = st.sampled_from(frames(protocol, ["4s", "4s", None, "Kd"]))
    piece = good | good.map(lambda f: f[:-2]) | st.binary(max_size=9) | st.just(b"x " * 200)
    stream = b"".join(data.draw(st.lists(piece, max_size=8)))
    size = data.draw(st.integers(1, 40))
    chunks = [stream[at : at + size] for at in range(0, len(stream), size)]
    assert decode(protocol, *chunks) == decode(protocol, stream)


@protocols
@pytest.mark.parametrize("filler", [None, b"A", b"<", b"\x05", b"\xff\xf3\x00\x00"])
def test_rubbish_makes_no_card_and_takes_no_memory(protocol, filler):
    rng = random.Random(7)
    codec = make_codec(protocol, CODE_MAP)
    empty = len(pickle.dumps(codec))
    for _ in range(100):
        size = rng.randint(1, 1000)
        assert not cards_of(codec.feed(filler * (size // 4) if filler else rng.randbytes(size)))
        assert len(pickle.dumps(codec)) < empty + 600
    codec.cut_off()
    assert cards_of(codec.feed(frames(protocol, ["9c"])[0])) == ["9c"]


@protocols
def test_no_flipped_bit_loses_or_adds_a_card_in_silence(protocol):
    before, frame, after = frames(protocol, ["2c", "8d", "Kh"])
    misread = 0
    for bit in range(len(frame) * 8):
        damaged = (int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))
        reports = decode(protocol, before, damaged, after)
        cards = cards_of(reports)
        assert len(cards) == 3 or (len(cards) < 3 and stops(reports))
        misread += not set(cards) <= {"2c", "8d", "Kh"}
    # Without a checksum, one bit can turn a card into another.
    assert (misread > 0) == (protocol in ("beetek", "line"))


@protocols
def test_no_frame_is_cut_short_in_silence(protocol):
    before, frame, after = frames(protocol, ["2c", "8d", "Kh"])
    for size in range(4 if protocol == "ssi" else 1, len(frame)):
        for rest in (b"", after):
            reports = decode(protocol, before, frame[:size], rest)
            assert "8d" in cards_of(reports) or stops(reports)


@protocols
def test_details_give_no_card_away(protocol):
    """Whatever happens to a frame, the words are the same for every card."""
    details = set()
    for card in NEW_DECK:
        frame = frames(protocol, [card])[0]
        for stream in (frame[:-1], frame[1:], frame[:-3] + frame, frame * 4):
            for report in decode(protocol, stream):
                details.add(report.detail)
                assert f"'{card}'" not in repr(report)
    assert len(details) < 8
    assert not any(re.search(r"\d|\\", detail) for detail in details)


@protocols
def test_the_protocol_is_suggested_from_one_card(protocol):
    for card in (*NEW_DECK, None):
        assert suggest_protocol(frames(protocol, [card])[0]) == protocol


def test_nothing_is_suggested_for_noise():
    rng = random.Random(3)
    assert {suggest_protocol(rng.randbytes(600)) for _ in range(30)} == {None}


def test_a_wrong_protocol_or_a_missing_map_is_refused():
    with pytest.raises(ValueError, match="beetek, line, ssi, angel-eye"):
        make_codec("angeleye")
    with pytest.raises(ValueError, match="needs a code map"):
        make_codec("ssi")
