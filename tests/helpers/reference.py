"""Reference material that is kept beside the checkout, because it is not ours to ship."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared"


def reference(name):
    """The path of a reference file or folder. Skips the test where it is missing."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"needs the reference material {path}")
    return path
