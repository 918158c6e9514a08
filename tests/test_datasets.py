import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

import varsort
from varsort._cli import main

FILE = "sachs.2005.continuous.txt"


@pytest.fixture
def serving(tmp_path, monkeypatch):
    """Serve a folder on loopback as the mirror. Once it stops, the mirror is offline."""
    monkeypatch.setenv("VARSORT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    @contextmanager
    def serve(folder):
        with HTTPServer(
            ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
        ) as server:
            monkeypatch.setenv("VARSORT_SACHS_URL", f"http://127.0.0.1:{server.server_port}/{FILE}")
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            try:
                yield
            finally:
                server.shutdown()

    return serve


def test_sachs_downloads_once(public_data, serving, capsys):
    with serving(public_data / "tetrad"):
        frame, graph = varsort.datasets.load_sachs()
    pd.testing.assert_frame_equal(frame, varsort.read_data(public_data / "sachs_853" / "data.csv"))
    assert graph == varsort.read_graph(public_data / "sachs_853" / "graph.csv", nodes=frame.columns)
    assert len(varsort.datasets.load_sachs("all")[0]) == 7466
    assert main(["audit", "--dataset", "sachs"]) == 0
    assert "0.667" in capsys.readouterr().out


def test_a_wrong_file_is_refused_and_offline_is_explained(serving, tmp_path):
    (tmp_path / FILE).write_text("raf\n1\n2\n")
    with serving(tmp_path), pytest.raises(ValueError, match="SHA256"):
        varsort.datasets.load_sachs()
    assert not list((tmp_path / "cache").iterdir())
    with pytest.raises(OSError, match=r"offline, fetch http://127\.0\.0\.1.* put it in .*cache"):
        varsort.datasets.load_sachs()
