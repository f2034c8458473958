"""A card shoe that writes real bytes to a real port."""

import random
import threading
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from hw_sim.cables import Cable, PtyCable, TcpCable
from hw_sim.deck import NEW_DECK, Stack, checked_crooked
from hw_sim.encoders import ENCODERS, Encoder
from hw_sim.faults import SHOE_FAULTS, Faults
from hw_sim.transmitter import Transmitter

# Long enough for a host to notice that the cable is out.
UNPLUGGED_S = 0.05


class SimShoe:
    """Give `port` to the software under test. Any thread may call any method.

    link           Where to put the symlink to the pty; by default in a temporary folder.
    tcp            Listen on this loopback port instead (0 for any), like a serial server.
    paced          Send at the protocol's baud rate rather than flat out.
    faults         Rates by name, such as {"noise": 0.01}. See SHOE_FAULTS.
    shuffle        "perfect", or "hand" for riffles, a strip and a cut.
    crooked        See `hw_sim.deck.CROOKED`.
    ack_timeout_s  How long an `ssi` scanner waits for each answer; 0 if it should expect none.

    After a draw, `last_cards` are the cards that really left and `last_fault` is what went wrong.
    """

    known_faults = SHOE_FAULTS

    def __init__(
        self,
        protocol: str = "beetek",
        decks: int = 6,
        seed: int | None = None,
        link: Path | None = None,
        *,
        tcp: int | None = None,
        paced: bool = False,
        faults: Mapping[str, float] | None = None,
        shuffle: str = "perfect",
        crooked: str | None = None,
        ack_timeout_s: float = 2.0,
    ) -> None:
        if protocol not in ENCODERS:
            raise ValueError(
                f"The protocol must be one of {', '.join(ENCODERS)}, not {protocol!r}."
            )
        self.protocol = protocol
        self.last_cards: tuple[str, ...] = ()
        self.last_fault: str | None = None
        self._stack = Stack(decks, seed, shuffle, crooked)
        # Faults have dice of their own, so that a seed deals the same cards with or without them.
        self._rng = random.Random(None if seed is None else f"faults {seed}")
        self._faults = Faults(self.known_faults, faults, self._rng)
        self._bit: int | None = None
        self._encoder = self._make_encoder()
        self._cable: Cable = PtyCable(link) if tcp is None else TcpCable(tcp)
        self._line = Transmitter(self._cable, self._encoder, paced, ack_timeout_s)
        self._lock = threading.RLock()
        self.port = self._cable.port

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def remaining(self) -> int:
        return len(self._stack.cards)

    @property
    def plugged(self) -> bool:
        return self._cable.plugged

    @property
    def bytes_sent(self) -> int:
        """Since the cable was last plugged in."""
        return self._cable.bytes_sent

    @property
    def crooked(self) -> str | None:
        return self._stack.crooked

    def draw(self, card: str | None = None) -> str:
        """Draw the next card, or that very card. Returns the card that really left."""
        with self._lock:
            card = self._stack.draw(card)
            self.last_cards = (card,)
            fault = self.last_fault = self._faults.next()
            if fault == "unplug":
                self._draw_unplugged(card)
            elif fault == "power-cycle":
                self._draw_losing_power(card)
            else:
                self._send(self._frames(card, fault), fault)
            return card

    def cut_card(self) -> None:
        """The cut card comes out. Only `angel-eye` says so."""
        with self._lock:
            self._send(self._encoder.cut_card())

    def inject(self, fault: str) -> None:
        """Make the next draw go wrong."""
        self._faults.inject(fault)

    def flip(self, bit: int) -> None:
        """Inject `flipped-bit` at a chosen place. Bit 0 is the lowest of the first byte."""
        self._faults.inject("flipped-bit")
        self._bit = bit

    def set_rate(self, fault: str, rate: float) -> None:
        self._faults.set_rate(fault, rate)

    def shuffle(self) -> None:
        with self._lock:
            self._stack.shuffle()

    def set_crooked(self, crooked: str | None) -> None:
        """From the next shuffle on."""
        self._stack.crooked = checked_crooked(crooked)

    def stack(self, cards: Iterable[str]) -> None:
        """Put these cards on top, to come out in this order."""
        with self._lock:
            self._stack.stack(cards)

    def take_out(self, cards: Iterable[str]) -> None:
        """Remove cards without reporting them, as if they had been dealt earlier."""
        with self._lock:
            self._stack.take_out(cards)

    def load(self, decks: int) -> None:
        """Hold this many decks from the next shuffle on."""
        self._stack.load(decks)

    def put_back(self, cards: Iterable[str]) -> None:
        """Return dealt cards, and shuffle them with those that are left."""
        with self._lock:
            self._stack.put_back(cards)

    def settle(self) -> None:
        """Wait until the last card has been acknowledged or given up. Only `ssi` ever waits."""
        with self._lock:
            self._line.settle()

    def unplug(self) -> None:
        with self._lock:
            self._line.settle(give_up=True)
            self._cable.unplug()

    def plug(self) -> None:
        with self._lock:
            self._cable.plug()

    def close(self) -> None:
        with self._lock:
            self._line.settle(give_up=True)
            self._cable.close()

    def _make_encoder(self) -> Encoder:
        return ENCODERS[self.protocol]()

    def _frames(self, card: str, fault: str | None) -> list[bytes]:
        encoder = self._encoder
        match fault:
            case "unreadable":
                return encoder.unreadable(card)
            case "late-value":
                return encoder.late_card(card)
            case "wrong-card":
                return encoder.card(self._rng.choice([c for c in NEW_DECK if c != card]))
            case "double-read":
                return encoder.card(card) + encoder.card(card)
            case "overdraw" if self.remaining:
                self.last_cards = (card, self._stack.draw())
                return encoder.card(card) + encoder.overdraw(self.last_cards[1])
        return encoder.card(card)

    def _send(self, frames: list[bytes], fault: str | None = None) -> None:
        for frame in frames:
            self._line.send(frame, self._damaged(frame, fault), fault)

    def _damaged(self, frame: bytes, fault: str | None) -> bytes:
        match fault:
            case "lost-frame":
                return b""
            case "noise":
                return self._rng.randbytes(self._rng.randint(1, 8)) + frame
            case "flipped-bit":
                flipped = bytearray(frame)
                bit = self._rng.randrange(8 * len(frame)) if self._bit is None else self._bit
                flipped[bit // 8 % len(frame)] ^= 1 << bit % 8
                self._bit = None
                return bytes(flipped)
        return frame

    def _draw_unplugged(self, card: str) -> None:
        was_plugged = self.plugged
        self._line.settle()
        self.unplug()
        self._send(self._encoder.card(card))
        time.sleep(UNPLUGGED_S)
        if was_plugged:
            self.plug()

    def _draw_losing_power(self, card: str) -> None:
        self._line.settle()
        # Four bytes are less than a whole report in every protocol.
        self._line.write(self._encoder.card(card)[0][:4])
        self._send(self._encoder.start())
