import os
import signal
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not part of the project."""
    folder = os.environ.get("VARSORT_TEST_DATA")
    if not folder:
        pytest.skip("set VARSORT_TEST_DATA to the folder of public data sets")
    return Path(folder)


@pytest.fixture
def ctrl_c():
    """Let SIGINT through: a process started in the background inherits it as ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(params=["small", "large"])
def save(tmp_path, request, monkeypatch):
    """Saves a file. Each test runs twice, the second time as if its files were large."""
    if request.param == "large":
        monkeypatch.setattr("varsort._files.body.LARGE_BYTES", 0)

    def write(content, name="file.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
