"""Many tables on one host, each started as its unit starts it, behind one nginx."""

import json
import re
import socket
from contextlib import ExitStack

from tablemgr.service.folder import create_folder
from tests.deploy.box import install, need, run, running, unit_command
from tests.helpers.postgres import until

NAMES = {"r1.pit": "R1", "craps-2.pit": "C2"}


def test_each_name_reaches_its_own_table_under_its_own_certificate(instance_root, tmp_path):
    root, own = instance_root, instance_root / "etc/tablemgr/tables"
    assert [(own / f"{name}.env").read_text() for name in NAMES] == ["PORT=8001\n", "PORT=8002\n"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    sites = "".join(path.read_text() for path in root.glob("etc/nginx/conf.d/*.conf"))
    sites = re.sub(r"listen \[::\].*", "", sites.replace("listen 443", f"listen 127.0.0.1:{port}"))
    sites = sites.replace("/etc/tablemgr", f"{root}/etc/tablemgr")
    with ExitStack() as stack:
        for usual_port, (name, table) in enumerate(NAMES.items(), 8001):
            wants = root / "etc/systemd/system/multi-user.target.wants"
            assert (wants / f"tablemgr-table@{name}.service").is_symlink()
            create_folder(folder := tmp_path / name, "other", table, training=True)
            settings = folder / "table.toml"
            settings.write_text(settings.read_text().replace("hosts = []", f'hosts = ["{name}"]'))
            given = {"/var/lib/tablemgr/tables/%i": str(folder), "${PORT}": "0"}
            words = [given.get(one, one) for one in unit_command(root, "tablemgr-table@.service")]
            process = stack.enter_context(running(words, tmp_path / f"{name}.log"))
            address = re.search(r"http://([\d.:]+)", process.stdout.readline())[1]
            sites = sites.replace(f"127.0.0.1:{usual_port};", f"{address};")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "main").write_text(
            f"daemon off; pid {tmp_path}/pid; events {{}}"
            f" http {{ access_log off; {temporary} {sites} }}"
        )
        command = [need("nginx"), "-e", "stderr", "-c", tmp_path / "main"]
        nginx = stack.enter_context(running(command, tmp_path / "log"))
        until(lambda: (tmp_path / "pid").exists() or nginx.poll() is not None)
        assert nginx.poll() is None, (tmp_path / "log").read_text()
        for name, table in NAMES.items():
            curl = [need("curl"), "-sS", "--noproxy", "*", "--cacert", own / f"{name}.crt"]
            curl += [
                "--resolve",
                f"{name}:{port}:127.0.0.1",
                f"https://{name}:{port}/api/v1/health",
            ]
            health = json.loads(run(*curl).stdout)
            assert (health["table"], health["ok"]) == (table, True)


def test_a_shared_host_takes_no_floor_and_no_bare_address(instance_root):
    assert "cannot also run" in install(instance_root, "floor", "floor.pit", status=2).stderr
    assert "like r1.pit" in install(instance_root, "instance", "127.0.0.1", status=2).stderr
