"""Reference material that is kept beside the checkout, because it is not ours to ship."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared"
NO_FOLDER = "No reference material is beside this clone, so there is no"


def reference(name):
    """The path of a reference file or folder. Skips the test where it is missing."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"{NO_FOLDER if not FOLDER.exists() else 'The reference lacks'} {path}")
    return path
