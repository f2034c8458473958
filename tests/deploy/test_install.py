"""deploy/install.sh, in a scratch root."""

import configparser
import json
import os
import shutil

import pytest

from tests.deploy.box import DEPLOY, install


def snapshot(root):
    """Locks apart, as systemd-sysusers takes one."""
    paths = (path for path in root.rglob("*") if not path.is_dir() and path.suffix != ".lock")
    return {path: (path.lstat().st_ino, path.lstat().st_mtime_ns) for path in paths}


@pytest.fixture
def checkout(tmp_path):
    """A small one, whose source a test can change."""
    made = tmp_path / "checkout"
    shutil.copytree(DEPLOY, made / "deploy")
    for name in ("tablemgr", "drivers", "hw_sim", "rehearsals"):
        (made / name).mkdir()
    for name in ("pyproject.toml", "README.md", "requirements.txt", "requirements-dev.txt"):
        (made / name).touch()
    return made


@pytest.mark.parametrize(
    ("words", "edited"),
    [
        (("table", "t7.pit"), "udev/rules.d/68-tablemgr-names.rules tablemgr/scrapers.conf"),
        (("floor", "192.0.2.2"), "tablemgr/floor.env tablemgr/tls.crt tablemgr/tls.key"),
        (("kiosk", "https://t7.pit/display"), ""),
    ],
    ids=["table", "floor", "kiosk"],
)
def test_a_second_run_changes_nothing_and_keeps_the_operators_edits(tmp_path, words, edited):
    root = tmp_path / "root"
    assert "Wrote" in install(root, *words).stdout
    enabled = root / "etc/systemd/system/multi-user.target.wants"
    assert [path.name for path in enabled.iterdir()] == [f"tablemgr-{words[0]}.service"]
    for name in edited.split():
        with (root / "etc" / name).open("a") as file:
            file.write("# Ours.\n")
    before = snapshot(root)
    assert "Wrote" not in install(root, *words).stdout
    assert snapshot(root) == before


def test_the_service_has_a_user_and_private_folders_of_its_own(table_root):
    if os.geteuid():
        pytest.skip("Only root can give a folder away")
    users = [line.split(":") for line in (table_root / "etc/passwd").read_text().splitlines()]
    user = next(user for user in users if user[0] == "tablemgr")
    assert user[6].endswith("nologin")
    for name in ("var/lib/tablemgr", "var/backups/tablemgr"):
        found = (table_root / name).stat()
        assert (found.st_uid, found.st_mode & 0o777) == (int(user[2]), 0o700)
    assert (table_root / "etc/tablemgr/tls.key").stat().st_mode & 0o777 == 0o600


def test_an_upgrade_switches_only_to_a_whole_release_and_can_be_undone(tmp_path, checkout):
    root, current = tmp_path / "root", tmp_path / "root/opt/tablemgr/current"

    def upgrade(**options):
        install(root, "table", "t7.pit", deploy=checkout / "deploy", **options)
        return current.resolve()

    first = upgrade()
    assert "/requirements.txt " in (first / "bin/pip.asked").read_text()
    (checkout / "tablemgr/new.py").touch()
    assert upgrade(status=1, PIP_STATUS="1") == first
    assert upgrade() != first
    (checkout / "tablemgr/new.py").unlink()
    assert upgrade(PIP_STATUS="1") == first  # Nothing is built again.


def test_the_kiosk_is_held_to_its_table_and_trusts_the_given_certificate(tmp_path, table_root):
    policy = "etc/chromium/policies/managed/tablemgr.json"
    assert json.loads((table_root / policy).read_text())["CACertificates"] == []
    root, certificate = tmp_path / "root", table_root / "etc/tablemgr/tls.crt"
    (root / "etc/tablemgr").mkdir(parents=True)
    shutil.copy(certificate, root / "etc/tablemgr/ca.crt")
    install(root, "kiosk", "https://t7.pit/display")
    found = json.loads((root / policy).read_text())
    assert (found["URLBlocklist"], found["URLAllowlist"]) == (["*"], ["https://t7.pit"])
    assert found["CACertificates"] == ["".join(certificate.read_text().splitlines()[1:-1])]


def test_the_kiosk_asks_for_what_its_screen_needs(table_root):
    """Without either, a box boots to a black screen. No test here has a display to show it."""
    unit = (table_root / "etc/systemd/system/tablemgr-kiosk.service").read_text()
    assert "Environment=WLR_RENDERER=pixman" in unit.splitlines()
    lines = (line.split() for line in (DEPLOY / "install.sh").read_text().splitlines())
    assert any({"packages", "cage", "polkitd"} <= set(words) for words in lines)


def test_the_kiosk_has_fonts_for_names_and_yields_the_processor_to_the_table(table_root):
    """Its PAM session puts it in user.slice, where the table's own weight has no say."""
    lines = (line.split() for line in (DEPLOY / "install.sh").read_text().splitlines())
    assert any({"packages", "fonts-noto-cjk"} <= set(words) for words in lines)
    units = table_root / "etc/systemd/system"
    assert "PAMName=" in (units / "tablemgr-kiosk.service").read_text()
    drop_in = configparser.ConfigParser()
    drop_in.read(units / "user.slice.d/tablemgr-kiosk.conf")
    assert drop_in.getint("Slice", "CPUWeight") < 100  # That of system.slice.


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "Usage"),
        (("table",), "Usage"),
        (("cage", "t7.pit"), "Usage"),
        (("table", "t7.pit:443"), "NAME is"),
        (("table", "T7 pit"), "NAME is"),
        (("kiosk", "t7.pit"), "URL is"),
        (("floor", "floor.pit"), "runs a table"),
    ],
)
def test_wrong_words_are_refused_before_anything_is_written(table_root, words, said):
    before = snapshot(table_root)
    assert said in install(table_root, *words, status=2).stderr
    assert snapshot(table_root) == before
