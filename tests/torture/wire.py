"""A card's way from the shoe to the box: the simulator's bytes, damaged, and the real codec."""

from functools import partial

from drivers.shoe.protocols import make_codec
from hw_sim.codes import CODE_MAP
from hw_sim.encoders import ENCODERS, Ssi
from tablemgr.cards import DECK
from tablemgr.service.devices.wiring import report_cards, report_link

# As docs/hardware.md has them. angel-eye asks about a lost frame, but only at the next one.
UNSEEN = {
    "beetek": ("wrong-card", "double-read", "lost-frame", "flipped-bit"),
    "line": ("wrong-card", "lost-frame", "flipped-bit"),
    "ssi": ("wrong-card",),
    "angel-eye": ("wrong-card", "double-read", "lost-frame"),
}


class Wire:
    def __init__(self, protocol, box, luck):
        self.protocol, self.box, self.luck = protocol, box, luck
        self.encoder = ENCODERS[protocol]()
        self.now_s = 0.0
        self.read_as = set()  # The values that the codec gave for the last card.
        self._waiting = []  # In the port's buffer, while the driver waits for the disk.
        self._reply = b""
        self._codec = None
        box.on_start = self._new_driver

    def send(self, card, fault, behind=None):
        """`behind` is a second card that came out with it."""
        encoder, luck = self.encoder, self.luck
        self.now_s += 1.5
        self.read_as = set()
        if fault == "wrong-card":
            card = luck.choice(DECK)
        frames = (encoder.late_card if fault == "late-value" else encoder.card)(
            None if fault == "unreadable" else card
        )
        if fault == "unplug":
            self._unplug()
            return
        if fault == "power-cycle":
            self._arrives(frames[0][:4])
            frames = encoder.start()
        frames += encoder.card(card) if fault == "double-read" else []
        frames += encoder.overdraw(behind) if behind else []
        for frame in frames:
            self._transmit(frame, fault)
        self._fall_silent()

    def flush(self):
        """The disk is mended, and the driver reads what came meanwhile."""
        while self.box.failing or self._waiting:
            self.box.mend_disk()
            if self._waiting:
                self._arrives(self._waiting.pop(0))
            if not self._waiting:
                self._fall_silent()

    def _new_driver(self):
        self._codec, self._waiting = make_codec(self.protocol, CODE_MAP), []

    def _unplug(self):
        self.flush()
        for up in (False, True):
            self.box.survives(
                partial(report_link, self.box.writer, "shoe", up, "", reads_cards=True)
            )
            self.box.mend_disk()

    def _transmit(self, frame, fault):
        self._reply = b""
        for piece in self._damaged(frame, fault):
            self._arrives(piece)
        if self.protocol == "ssi":
            self._reply *= fault != "lost-ack"
            for _ in range(2):
                if self._reply != Ssi.ACK:
                    self._arrives(Ssi.resent(frame))

    def _damaged(self, frame, fault):
        luck = self.luck
        match fault:
            case "lost-frame":
                return []
            case "noise":
                return [luck.randbytes(luck.randint(1, 8)) + frame]
            case "split-frames":
                return [frame[at : at + 3] for at in range(0, len(frame), 3)]
            case "flipped-bit":
                flipped = int.from_bytes(frame) ^ 1 << luck.randrange(8 * len(frame))
                return [flipped.to_bytes(len(frame))]
        return [frame]

    def _arrives(self, data):
        if self.box.failing:
            self._waiting.append(data)
        else:
            self._deliver(self._codec.feed(data, self.now_s))

    def _fall_silent(self):
        while self._codec.mid_frame and not (self.box.failing or self._waiting):
            self._deliver(self._codec.silence())

    def _deliver(self, reports):
        self.read_as |= {report.card for report in reports if report.card}
        store = partial(report_cards, self.box.writer, "shoe", reports)
        if (not reports or self.box.survives(store)) and not self.box.failing:
            self._reply = self._codec.take_reply() or self._reply
