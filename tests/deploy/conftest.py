import pytest

from tests.deploy.box import install
from tests.helpers.served import wired_folder


@pytest.fixture(scope="session")
def table_root(tmp_path_factory):
    """A table's box with a kiosk. Tests leave it as it is."""
    root = tmp_path_factory.mktemp("table-box")
    install(root, "table", "localhost")
    install(root, "kiosk", "http://localhost:8000/")
    return root


@pytest.fixture(scope="session")
def floor_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("floor-host")
    install(root, "floor", "localhost")
    return root


@pytest.fixture(scope="session")
def instance_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("shared-host")
    for name in ("r1.pit", "craps-2.pit", "r1.pit"):
        install(root, "instance", name)
    return root


@pytest.fixture
def folder(tmp_path, shoe):
    return wired_folder(tmp_path / "table", shoe)
