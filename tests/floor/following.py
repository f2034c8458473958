"""Reading the feed as another system does."""

from tablemgr.journal.reader import Journal
from tests.helpers.casino import tablemgr


def entries(box, *kinds):
    """From the table's own journal."""
    with Journal(box.folder) as journal:
        return list(journal.marked(*kinds))


def feed_cli(floor, command, *words):
    return tablemgr("floor", "feed", command, "--database", floor.where, *words)


class Consumer:
    def __init__(self, floor, name="loyalty"):
        self.floor, self.name, self.cursor, self.events = floor, name, None, []
        self.get_token()

    def get_token(self):
        done = feed_cli(self.floor, "issue", self.name)
        assert done.exit_code == 0, done.output
        self.token = done.stdout.strip()

    def ask(self, path="/api/v1/feed", **terms):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.floor.app.test_client().get(path, query_string=terms, headers=headers)

    def news(self, **terms):
        before, more = len(self.events), True
        while more:
            answer = self.ask(**terms, **({"after": self.cursor} if self.cursor else {}))
            assert answer.status_code == 200, answer.json
            self.events += answer.json["events"]
            self.cursor, more = answer.json["cursor"], answer.json["more"]
        return self.events[before:]

    def standing(self, field):
        return list({one["subject"]: one[field] for one in self.events if field in one}.values())


def kinds(events):
    return [one["kind"] for one in events]
