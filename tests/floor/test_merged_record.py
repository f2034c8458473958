from tablemgr.floor.copies.merged_record import SEQ_STEP, MergedRecord, Start
from tablemgr.journal.entries import Entry, encode, play


class Part:
    def __init__(self, *data):
        self._rows = [
            (50, encode(Entry(50, "2026-03-01T12:00:00.000Z", "11", one)), "") for one in data
        ]

    def rows(self, first, last):
        return iter(self._rows)


def test_after_a_restore_discards_follow_their_cards_and_a_count_of_rounds_is_kept():
    due = play.ShuffleDue("The cut card is out", rounds=1)
    finished = play.RoundFinished(1, {}, {}, 0, 0, False, discarded=(45,))
    record = MergedRecord("T1", [Part(), Part(due, finished)], [Start(1, 1, 1), Start(40, 1, 2)])
    first, second = (entry.data for entry in record.entries())
    assert (first, second.discarded) == (due, (45 + SEQ_STEP,))
