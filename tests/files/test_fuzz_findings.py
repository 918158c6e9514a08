"""Inputs from fuzz_readers.py that once gave an error which named no cause."""

import pytest

from varsort import read_data, read_graph


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"f\rro\x94,\na,b,1,no\nb,cf\rro\x94,3,1", "no column of numbers"),
        (b"<\nAC\nc <\n\xff\x0bb\xff\xff\xff\xff\xff- ,0 - -0", "no column of numbers"),
    ],
)
def test_graphs(tmp_path, content, words):
    (tmp_path / "input.txt").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_graph(tmp_path / "input.txt")


@pytest.mark.parametrize(
    ("content", "words"), [(b'# "', "no rows of numbers"), (b"\xfe\xff\0;\0,\0\0\0,", "NUL")]
)
def test_data(tmp_path, content, words):
    (tmp_path / "input.txt").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_data(tmp_path / "input.txt")
