"""Text as people save it."""

import pytest

from tablemgr.files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["José", "€5", "½", "×", "ñ,ñ", "Š", "’", "Œuvre", ""])
@pytest.mark.parametrize("lines", [0, 3000])
def test_a_file_of_any_length_reads_as_it_was_typed(tmp_path, encoding, name, lines):
    text = "x = 1\n" * lines + f"1,{name}\n"
    path = tmp_path / "saved"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(path) == text
