"""How often a sweep's report errs about the games.

python -m benchmarks.sweep_calibration
"""

import varsort

from .calibration import symmetric
from .compare import print_header, print_row

N_SETTINGS = 400
SOURCES = {
    "Symmetric pairs, d = 10": {"simulator": symmetric, "d": 10},
    "Symmetric pairs, d = 30": {"simulator": symmetric, "d": 30},
    "Raw, d = 10": {"n_nodes": 10},
    "iSCM, d = 20": {"n_nodes": 20, "scaling": "iscm"},
}


def main():
    titles = "Gameable", "Not gameable", "Mean gain", "A random order beats the best game"
    print_header("Data", "Repetitions", *titles)
    for name, source in SOURCES.items():
        grid = source | {"seed": range(N_SETTINGS), "repetitions": 20, "data": "raw"}
        rows = varsort.benchmark(grid | {"learners": "random"})
        for count in 3, 10, 20:
            found = varsort.versus_games(rows[rows.repetition < count])
            shares = [found.gameable.tolist().count(one) / N_SETTINGS for one in (True, False)]
            beats = ((found.p_value <= 0.05) & (found.difference > 0)).mean()
            cells = [*(f"{one:.1%}" for one in shares), f"{found.gameability.mean():.2f}"]
            print_row([name, str(count), *cells, f"{beats:.1%}"])


if __name__ == "__main__":
    main()
