"""The installer in a scratch root, and the programs that its files are for."""

import http.client
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.helpers.postgres import until
from tests.helpers.served import Served

DEPLOY = Path(__file__).parents[2] / "deploy"
TABLEMGR = (sys.executable, "-m", "tablemgr")
# A real release takes the network and half a minute. This one runs the checkout.
STAND_IN = f"""#!/bin/sh
[ "$2" = venv ] || exec {sys.executable} "$@"
mkdir -p "$3/bin"
printf '#!/bin/sh\\necho "$@" >"$0.asked"; exit ${{PIP_STATUS:-0}}\\n' >"$3/bin/pip"
printf '#!/bin/sh\\nexec {sys.executable} -m tablemgr "$@"\\n' >"$3/bin/tablemgr"
chmod +x "$3"/bin/*
"""


def need(program):
    path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")
    return path or pytest.skip(f"{program} is not installed")


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def install(root, *words, deploy=DEPLOY, status=0, **environment):
    need("systemctl"), need("openssl")
    root.mkdir(exist_ok=True)
    python = root.with_name(f"{root.name}-python")
    python.write_text(STAND_IN)
    python.chmod(0o755)
    env = os.environ | {"PYTHON": str(python)} | environment
    return run(deploy / "install.sh", "--root", root, *words, status=status, env=env)


def unit_command(root, unit):
    """The words of a unit's ExecStart, with its programs under the root."""
    line = re.search(r"^ExecStart=(.*)", (root / "etc/systemd/system" / unit).read_text(), re.M)[1]
    return f"{root}{line}".split()


@contextmanager
def running(command, log, **environment):
    """As under systemd, with the log apart. SIGTERM ends it."""
    env = os.environ | environment
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, env=env
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def table_service(root, folder, log, **environment):
    words = unit_command(root, "tablemgr-table.service")
    command = [str(folder) if word == "/var/lib/tablemgr/table" else word for word in words]
    with (
        running([*command, "--port", "0"], log, **environment) as process,
        closing(Served(process)) as table,
    ):
        yield table


def log_lines(log):
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]]


def samples(text):
    """By name, followed by the labels' values."""
    families = text_string_to_metric_families(text)
    return {
        " ".join((one.name, *one.labels.values())): one.value
        for family in families
        for one in family.samples
    }


class Proxy:
    def __init__(self, port, certificate):
        self.port = port
        self.certificate = certificate
        self.url = f"https://localhost:{port}"

    def connect(self, source="127.0.0.1"):
        trust = ssl.create_default_context(cafile=self.certificate)
        return http.client.HTTPSConnection(
            "localhost", self.port, timeout=60, context=trust, source_address=(source, 0)
        )

    def ask(self, path, body=None, source="127.0.0.1", **headers):
        """A GET, or a POST if there is a body. The answer's content is its `text`."""
        headers = {"Content-Type": "application/json", **headers}
        with closing(self.connect(source)) as connection:
            sent = body and json.dumps(body)
            connection.request("POST" if body else "GET", path, sent, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response


@contextmanager
def nginx(root, upstream, folder):
    """The installed configuration, with only its ports and the place of /etc changed."""
    program = need("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder.mkdir()
    for name, source in (("site", "conf.d"), ("snippet", "snippets")):
        text = (root / "etc/nginx" / source / "tablemgr.conf").read_text()
        text = text.replace("/etc/nginx/snippets/tablemgr.conf", f"{folder}/snippet")
        text = text.replace("/etc/tablemgr", f"{root}/etc/tablemgr")
        text = re.sub(r"server 127.0.0.1:\d+", f"server {upstream.removeprefix('http://')}", text)
        text = re.sub(
            r"listen \[::\].*", "", text.replace("listen 443", f"listen 127.0.0.1:{port}")
        )
        (folder / name).write_text(text)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "main").write_text(
        f"daemon off; pid {folder}/pid; events {{}}"
        f" http {{ access_log off; {temporary} include {folder}/site; }}"
    )
    with running([program, "-e", "stderr", "-c", folder / "main"], folder / "log") as process:
        until(lambda: (folder / "pid").exists() or process.poll() is not None)
        assert process.poll() is None, (folder / "log").read_text()
        yield Proxy(port, root / "etc/tablemgr/tls.crt")
