"""Evidence made and checked without the command line."""

import json

from tablemgr.audit.evidence.file import parse_evidence
from tablemgr.audit.evidence.gather import gather
from tablemgr.audit.evidence.verify import verify
from tablemgr.cards import SUITS
from tablemgr.journal import chain
from tests.evidence.specified import digest_of


def made(journal, number=0, day="", *, signed=True):
    """As parsed JSON. `journal` is a writer, which has the key."""
    public_key = chain.public_hex(journal.key) if signed else ""
    gathered = gather(journal, number=number, day=day, public_key=public_key)
    return json.loads(gathered.issue("51", journal.key).encoded())


def fingerprint(journal):
    return chain.fingerprint(journal.created().public_key)


def audited(file, *fingerprints, heads=()):
    evidence = parse_evidence(json.dumps(file).encode(), "file")
    return verify(evidence, "file", fingerprints=fingerprints, heads=heads)


def redigested(file):
    """What anyone can do after a change."""
    return file | {"digest": digest_of(file)}


def win(table, cards="7s 5d", *, drawn_ahead=""):
    """At Quick Seven, seat 2 wins twice its bet."""
    table.deal(cards)
    table.answer("decide", seat=2, action="challenge")
    ten = "T" + SUITS[table.state.rounds % 4]  # Or the shoe would run out of them.
    table.deal(f"{ten} {drawn_ahead}")
    table.answer("paid")
