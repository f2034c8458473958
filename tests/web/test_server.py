import socket
import threading
from urllib.parse import urlsplit

import pytest
from waitress.trigger import trigger

from tablemgr.training.rig.full_table import training_settings, training_table


def test_the_server_stops_cleanly_if_its_thread_wakes_before_it_is_called(tmp_path, monkeypatch):
    pull, others = trigger._physical_pull, set(threading.enumerate())

    def pull_after_a_request_has(self):
        if threading.current_thread() is threading.main_thread():
            pull(self)
            web.join()
        pull(self)

    with training_table(tmp_path, training_settings(tmp_path, "quick-seven", "T1")) as rig:
        (web,) = (one for one in set(threading.enumerate()) - others if one.name == "web")
        monkeypatch.setattr(trigger, "_physical_pull", pull_after_a_request_has)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(rig.url).port))
