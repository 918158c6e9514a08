"""Fuzz one of our own parsers. It is not part of the test suite.

    pip install atheris && python tests/files/fuzz_readers.py PARSER -max_total_time=600

A file must be read, or refused on purpose. Each other error is printed once, with its input, and
becomes a case in test_fuzz_findings.py.
"""

import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["varsort._files", "varsort._graph"]):
    from varsort._files import graph_text  # noqa: F401
    from varsort._files.data import read_data
    from varsort._files.graphs import read_graph
    from varsort._files.text import Text

SEEDS = {
    "data": ["id,a,b\n1,0.5,2\n2,1.5,3\n", 'Title\n\n"a";b\n1,5;2\n3;4,5', "9\na b\n1\n0.5 1\n"],
    "table": ["from,to,weight,directed\na,b,1,no\nb,c,2,1", ",a,b\na,0,1\nb,0,0", "1 2 {}\n2 3 {}"],
    "tetrad": ["Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> b\n2. b --- c\n"],
    "arrows": ['a -> b\nc <- b; "d e" -- a\n'],
    "dagitty": ['dag {\nbb="0,0,1,1"\na [pos="0,1"]\na -> { b c } [beta=2]\n}'],
    "model-string": ["[a][b|a][c|a:b]"],
    "bif": ["network n {}\nvariable a {}\nvariable b {}\nprobability ( b | a ) { table 1; }"],
}
found = set()


def is_deliberate(error):
    """Raised by a `raise` of ours, and not by a call that went wrong."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return "varsort" in last.filename and (last.line.startswith("raise") or "_core." in last.line)


def is_for(parser, content):
    """Without this, every run drifts to the parser of tables."""
    try:
        return parser in ("data", Text(content).kind().replace(" ", "-"))
    except ValueError:
        return False


def read(path, content, parser):
    if not is_for(parser, content):
        return
    readers = [read_graph, lambda path: read_graph(path, nodes=["a", "b", "c"])]
    path.write_bytes(content)
    for reader in [read_data] if parser == "data" else readers:
        try:
            reader(path)
        except ValueError as error:
            cause = error.__cause__
            last = traceback.extract_tb(cause.__traceback__)[-1]
            if not is_deliberate(cause) and (last.filename, last.lineno) not in found:
                found.add((last.filename, last.lineno))
                print(f"{last.filename}:{last.lineno}: {cause!r} for {content!r}", flush=True)


def main(parser, *options):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(SEEDS[parser]):
            Path(corpus, str(number)).write_text(seed)
        file = Path(folder, "input.txt")
        atheris.Setup([parser, corpus, *options], lambda content: read(file, content, parser))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
