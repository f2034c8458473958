"""Recall: the table's recent rounds on its own tablet, to settle a dispute."""

import re

from flask import redirect, request
from flask.typing import ResponseReturnValue

from tablemgr.reports.jobs import RecentJob, ReplayJob
from tablemgr.reports.replay.steps import Replay
from tablemgr.reports.sheet import Report
from tablemgr.web.reports.archive import ask_archive, page
from tablemgr.web.reports.replays import VIEWERS, replay_html
from tablemgr.web.shared.routes import Routes
from tablemgr.web.table.current import current_table

routes = Routes()


@routes.add("GET", "/recall", VIEWERS)
def recall_list() -> ResponseReturnValue:
    state, wanted = current_table().writer.state, request.args.get("round", "").strip()
    if re.fullmatch(r"[0-9]{1,12}", wanted) and 0 < int(wanted) <= state.rounds:
        return redirect(f"/recall/{int(wanted)}")
    recent = ask_archive(RecentJob(state.table), Report)
    problem = f"There is no round {wanted[:20]}. The last is {state.rounds}." if wanted else ""
    rows = recent.sections[0].rows
    html = page("report_recall.html", training=recent.training, rows=rows, problem=problem)
    return html, 404 if problem else 200


@routes.add("GET", "/recall/<int:number>", VIEWERS)
def recall_round(number: int) -> str:
    table = current_table().writer.state.table
    return replay_html(ask_archive(ReplayJob(table, number), Replay), recall=True)
