"""A verifier of evidence that follows docs/evidence.md step by step, with nothing of tablemgr."""

import hashlib
import json
import re
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

HEADER = ("format", "table", "round", "day", "as_of", "made_at", "made_by", "unshown_cards")
PLAIN_SEAL = '{"time":"%s","actor":"@table","kind":"seal","data":{"signature":"%s"}}'


class Entry(NamedTuple):
    stretch: int
    seq: int
    actor: str
    kind: str
    data: dict


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def digest_of(file):
    lines = ["tablemgr evidence 1", *(file[name] for name in HEADER)]
    for stretch in file["stretches"]:
        first, digest = stretch["first"], stretch["previous"]
        for body in stretch["entries"]:
            digest = sha256(digest + body)
        last = first + len(stretch["entries"]) - 1
        lines.append(f"{first} {stretch['previous']} {last}:{digest}")
    return sha256("".join(f"{line}\n" for line in lines))


def check_signature(key, signature, message):
    public = Ed25519PublicKey.from_public_bytes(key)
    public.verify(bytes.fromhex(signature), f"tablemgr seal\n{message}".encode())


def each_once(pairs):
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def verify(text, fingerprints):
    """Each round's results as they now stand. Raises if the file is not good."""
    file = json.loads(text, object_pairs_hook=each_once)
    assert set(file) == {"evidence", *HEADER, "digest", "signature", "stretches"}
    assert (file["evidence"], file["format"] <= 2) == (1, True)
    assert bool(file["round"]) != bool(file["day"])
    assert not any("\n" in str(file[name]) for name in HEADER)
    assert re.fullmatch("([0-9a-f]{128})?", file["signature"])
    entries, keys = sealed_entries(file)
    assert file["digest"] == digest_of(file)
    if file["signature"]:
        check_signature(keys[-1], file["signature"], f"evidence {file['digest']}")
    assert all(hashlib.sha256(key).hexdigest()[:32] in fingerprints for key in keys)
    assert file["table"] == entries[0].data["table"]
    assert file["unshown_cards"] == len(unshown(entries))
    return {start.data["round"]: results(entries, start) for start in starts(file, entries)}


def sealed_entries(file):
    entries, keys, hashes, epoch, seq = [], [], set(), 1, -1
    assert (file["stretches"][0]["first"], file["stretches"][0]["previous"]) == (1, "0" * 64)
    for number, stretch in enumerate(file["stretches"]):
        assert set(stretch) == {"first", "previous", "entries"}
        assert stretch["first"] > seq + 1
        assert stretch["entries"]
        previous, time = stretch["previous"], None
        for seq, body in enumerate(stretch["entries"], stretch["first"]):
            entry = json.loads(body)
            kind, data, plain = entry["kind"], entry["data"], False
            assert (kind == "table-created" and data["format"] in (1, 2)) == (seq == 1)
            assert kind != "format-raised" or data["format"] <= 2
            if kind == "epoch-started":
                assert data["parent_hash"] == previous
                assert data["epoch"] > epoch
                epoch = data["epoch"]
            if kind in ("table-created", "epoch-started"):
                keys.append(bytes.fromhex(data["public_key"]))
            if kind == "seal":
                check_signature(keys[-1], data["signature"], previous)
                plain = time and body == PLAIN_SEAL % (time, data["signature"].lower())
            previous, time = sha256(previous + body), entry["time"]
            assert previous not in hashes
            hashes.add(previous)
            entries.append(Entry(number, seq, entry["actor"], kind, data))
        assert plain or file["signature"]
    assert seq <= int(file["as_of"].split(":")[0])
    return entries, keys


def unshown(entries):
    ids = set()
    for _, seq, _, kind, data in entries:
        if kind in ("card-read", "stopped") and data.get("card"):
            ids.add(seq)
        elif kind == "card-replaced":
            ids.add(data["card_id"])
        elif kind in ("card-shown", "card-placed") and data.get("card"):
            ids.discard(data["card_id"])
    return ids


def starts(file, entries):
    if file["round"]:
        [start] = (
            one
            for one in entries
            if one.kind == "round-started" and one.data["round"] == file["round"]
        )
        return [start]
    [stretch] = {
        one.stretch for one in entries if one.kind == "counted" and one.data["day"] == file["day"]
    }
    found, day = [], None
    for one in entries:
        if one.stretch == stretch and one.kind == "counted":
            day = one.data["day"]
        elif one.stretch == stretch and one.kind == "round-started" and day == file["day"]:
            found.append(one)
    return found


def results(entries, start):
    rules = [one.seq for one in entries if one.kind == "rules-set" and one.seq < start.seq]
    assert rules[-1] == start.data["rules"]
    own = [one for one in entries if one.seq >= start.data["first_card"]]
    assert own[0][:2] == (start.stretch, start.data["first_card"])
    assert own[0].kind == "card-read"
    cards, gains, totals, ruling, changed = {}, {}, None, None, False
    for one in own:
        kind, data = one.kind, one.data
        if kind == "card-read":
            cards[one.seq] = data["card"]
        elif kind == "card-replaced":
            cards[data["card_id"]] = data["new"]
        if data.get("round") != start.data["round"] or kind == "cards-looked":
            continue
        if totals is None:
            assert one.stretch == start.stretch
        elif kind == "ruling":
            ruling = one
        else:
            assert ruling.stretch == one.stretch
            assert ruling.data["reason"]
            assert ruling.data["approver"] != ruling.actor
            changed = changed or kind != "mispaid"
        if kind in ("card-placed", "card-shown"):
            assert data.get("card") in (None, cards[data["card_id"]])
        elif kind == "transfer" and data["reason"] not in ("tip", "drift"):
            gains[data["source"]] = gains.get(data["source"], 0) - data["amount"]
            gains[data["destination"]] = gains.get(data["destination"], 0) + data["amount"]
        elif kind in ("round-finished", "round-amended"):
            totals, changed = {int(seat): won for seat, won in data["results"].items()}, False
            assert totals == {seat: gains.get(f"seat:{seat}", 0) for seat in totals}
    assert totals is not None
    assert not changed
    return totals
