"""A round's replay, and an auditor's look at the cards that it never showed."""

import io

import msgspec
from flask import Response, send_file

from tablemgr.pit.roles import AUDITORS, DEALERS, WATCHERS
from tablemgr.refusal import Refusal
from tablemgr.reports.jobs import ReplayJob
from tablemgr.reports.replay.steps import Replay
from tablemgr.web.reports.archive import archive, ask_archive, page
from tablemgr.web.reports.sheets import READERS
from tablemgr.web.shared.app import current_person, json_response
from tablemgr.web.shared.routes import API, Routes

# A supervisor recalls a round on the tablet while its dealer stays signed in.
VIEWERS = DEALERS | WATCHERS
ROUND = "/rounds/<table>/<int:number>"

routes = Routes()


@routes.add("GET", f"{API}/reports{ROUND}", VIEWERS, answer=Replay)
def replay_json(table: str, number: int) -> Response:
    """A round step by step, with the cards that were shown."""
    return json_response(archive().ask(ReplayJob(table, number)))


@routes.add("POST", f"{API}/reports{ROUND}/unshown", AUDITORS, answer=Replay)
def unshown_json(table: str, number: int) -> Replay:
    """A finished round with the cards that it never showed. The look is recorded first."""
    if not ask_archive(ReplayJob(table, number), Replay).finished:
        raise Refusal(f"Round {number} is in play: its face-down cards are secret from everyone")
    archive().note_look(current_person(), table, number)
    return ask_archive(ReplayJob(table, number, unshown=True), Replay)


@routes.add("GET", ROUND, VIEWERS)
def replay_page(table: str, number: int) -> str:
    return replay_html(ask_archive(ReplayJob(table, number), Replay))


@routes.add("POST", f"{ROUND}/unshown", AUDITORS)
def unshown_page(table: str, number: int) -> str:
    return replay_html(unshown_json(table, number))


@routes.add("POST", f"{ROUND}/evidence", AUDITORS)
def evidence_file(table: str, number: int) -> Response:
    if not number:
        raise Refusal("Rounds are numbered from 1", "not-found")
    made = archive().evidence(current_person(), table, number)
    name = f"evidence_{made.table}_round-{number}.json"
    response = send_file(
        io.BytesIO(made.encoded()), "application/json", as_attachment=True, download_name=name
    )
    response.headers["Cache-Control"] = "no-store"
    return response


def replay_html(replay: Replay, *, recall: bool = False) -> str:
    role, last = current_person().role, replay.steps[-1]
    hidden = any(card.card is None for hand in last.hands for card in hand.cards)
    felts = [{"hands": step.hands, "pot": step.pot, "card": step.card_id} for step in replay.steps]
    return page(
        "report_round.html",
        training=replay.training,
        whole_chips=replay.whole_chips,
        replay=replay,
        recall=recall,
        felts=msgspec.json.encode(felts).decode(),
        reads_reports=role in READERS and not recall,
        may_take_evidence=role in AUDITORS and replay.finished,
        may_look=role in AUDITORS and hidden and replay.finished and not replay.unshown,
    )
