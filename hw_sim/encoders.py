"""What each kind of shoe sends. Written from the protocols' descriptions, not from the drivers."""

from abc import ABC, abstractmethod

from hw_sim.codes import CODES
from hw_sim.deck import RANKS


class Encoder(ABC):
    """Each method gives the frames of one report. A card of None is a failed read."""

    baud = 9600
    waits_for_ack = False

    @abstractmethod
    def card(self, card: str | None) -> list[bytes]: ...

    def unreadable(self, card: str) -> list[bytes]:
        return self.card(None)

    def late_card(self, card: str) -> list[bytes]:
        return self.card(card)

    def overdraw(self, card: str) -> list[bytes]:
        return self.card(card)

    def cut_card(self) -> list[bytes]:
        return []

    def start(self) -> list[bytes]:
        return []


class Beetek(Encoder):
    def card(self, card: str | None) -> list[bytes]:
        text = f"[Manual Burn Cards]<Card:{card.upper()}>" if card else "[Game]<Game>"
        return [text.encode()]


class Line(Encoder):
    def card(self, card: str | None) -> list[bytes]:
        return [f"{CODES[card] if card else 'NR'}\r\n".encode()]


class Ssi(Encoder):
    waits_for_ack = True
    ACK = b"\x04\xd0\x04\x00\xff\x28"
    NAK = b"\x05\xd1\x04\x00\x01\xff\x25"
    CODE_128 = 3

    def card(self, card: str | None) -> list[bytes]:
        code = (CODES[card] if card else "NR").encode()
        return [self._summed(bytes([5 + len(code), 0xF3, 0, 0, self.CODE_128]) + code)]

    @classmethod
    def resent(cls, packet: bytes) -> bytes:
        return cls._summed(packet[:3] + b"\x01" + packet[4:-2])

    @staticmethod
    def _summed(body: bytes) -> bytes:
        return body + (-sum(body) % 65536).to_bytes(2, "big")


class AngelEye(Encoder):
    baud = 4800
    POSITIONS = (0x81, 0x91, 0x82, 0x92)  # Player, banker, player, banker.
    SUIT_BITS = (("d", 0x90), ("c", 0xA0), ("s", 0xB0), ("h", 0xC0))

    def __init__(self) -> None:
        self._sequence = 0
        self._draws = 0

    def card(self, card: str | None) -> list[bytes]:
        self._draws += 1
        return self._report("D", self._position(), self._value(card))

    def late_card(self, card: str) -> list[bytes]:
        return self.card(None) + self._report("I", self._position(), self._value(card))

    def overdraw(self, card: str) -> list[bytes]:
        raised = self._report("d", 0x80, self._value(card)) + self._report("E", 0x82)
        return raised + self._report("e", 0x82)

    def cut_card(self) -> list[bytes]:
        return self._report("C")

    def start(self) -> list[bytes]:
        self._sequence = self._draws = 0
        return [self._frame("S", ())]

    def _position(self) -> int:
        return self.POSITIONS[(self._draws - 1) % len(self.POSITIONS)]

    def _value(self, card: str | None) -> int:
        return dict(self.SUIT_BITS)[card[1]] + RANKS.index(card[0]) + 1 if card else 0x80

    def _report(self, letter: str, *payload: int) -> list[bytes]:
        self._sequence = 1 if self._sequence == 9 else self._sequence + 1
        return [self._frame(letter, payload)]

    def _frame(self, letter: str, payload: tuple[int, ...]) -> bytes:
        """All three copies: they are lost or kept together, like one frame of another shoe."""
        body = f"{self._sequence}{letter}".encode() + bytes([*payload, 3])
        check = 0
        for byte in body:
            check ^= byte
        return (b"\x05" + body + b"%02X" % check) * 3


ENCODERS: dict[str, type[Encoder]] = {
    "beetek": Beetek,
    "line": Line,
    "ssi": Ssi,
    "angel-eye": AngelEye,
}
