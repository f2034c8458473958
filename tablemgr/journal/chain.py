"""The hash chain and the seals on it."""

import hashlib
from collections.abc import Callable

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

GENESIS = "0" * 64
_SEAL = b"tablemgr seal\n"  # Keeps a seal apart from anything else that the key signs.
IsSigned = Callable[[str, str, str], bool]  # As `is_signed`.


def link(previous: str, body: bytes) -> str:
    """An entry's hash: over the previous hash, as its 64 hex digits, and the stored bytes."""
    return hashlib.sha256(previous.encode() + body).hexdigest()


def sign(key: Ed25519PrivateKey, head: str) -> str:
    return key.sign(_SEAL + head.encode()).hex()


def is_signed(public_key: str, head: str, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), _SEAL + head.encode())
    except (InvalidSignature, ValueError):
        return False
    return True


def public_hex(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def fingerprint(public_key: str) -> str:
    """Short enough to write down: the first 128 bits of the key's SHA-256."""
    return hashlib.sha256(bytes.fromhex(public_key)).hexdigest()[:32]
