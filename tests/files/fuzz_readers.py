"""Fuzz the readers of text files. It is not part of the test suite.

    pip install atheris && python tests/files/fuzz_readers.py -max_total_time=120 CORPUS_FOLDER

A file must be read, or refused on purpose. Each finding becomes a case in test_files.py.
"""

import csv
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["varsort._files"]):
    from varsort._files.data import load_data
    from varsort._files.graphs import read_graph

READERS = [load_data, read_graph, lambda path: read_graph(path, nodes=["a", "b", "c"])]


def read(path, content):
    path.write_bytes(content)
    for reader in READERS:
        try:
            reader(path)
        except ValueError as error:
            cause = error.__cause__
            is_deliberate = type(cause) in (ValueError, csv.Error, UnicodeDecodeError)
            if not is_deliberate or any(
                words in str(cause) for words in ("reshape", "unpack", "zip()", "empty sequence")
            ):
                raise


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda content: read(Path(folder, "input.csv"), content))
        atheris.Fuzz()
