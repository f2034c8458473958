"""The demo's floor service, in a process of its own. It ends when its input closes."""

import os
import signal
import socket
import sys

from msgspec import Struct

from tablemgr.floor import server
from tablemgr.floor.database import Database
from tablemgr.service.workers.child import follow_parent
from tablemgr.training.demo.tables import Trainee
from tablemgr.training.rig.staff import PIN, STAFF
from tablemgr.web.shared.routes import API, OPEN, Routes

routes = Routes()


class Trainees(Struct):
    staff: list[Trainee]


@routes.add("GET", f"{API}/demo", OPEN, answer=Trainees)
def trainees() -> Trainees:
    """Only in the demo: the training staff who have a page on the floor."""
    people = (person for person in STAFF.values() if person.role != "dealer")
    return Trainees([Trainee(one.id, one.name, one.role, PIN) for one in people])


if __name__ == "__main__":
    app = server.floor_app(Database(sys.argv[1]), more_routes=routes)
    app.extensions["demo"] = True
    follow_parent(lambda _: None, on_end=lambda: os.kill(os.getpid(), signal.SIGTERM))
    server.serve(app, socket.socket(fileno=int(sys.argv[2])), workers=1)
