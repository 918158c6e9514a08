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
