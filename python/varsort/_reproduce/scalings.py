"""What each scaling does to the sortabilities."""

from __future__ import annotations

from typing import Any

from .._evaluate.scores import SORTABILITIES
from .._report.text import TextTable, figure
from .study import Study


def scalings(study: Study) -> list[TextTable]:
    """Each sortability, and each baseline's SHD, under each scaling: ER-2, d = 50, n = 1000."""
    learners: dict[str, Any] = {
        f"by {order}": {"name": "sortnregress", "order": order}
        for order in ("variance", "r2", "-r2", "relatives", "random")
    }
    learners |= {"empty": "empty", "NOTEARS": "notears"}
    results = study.run(
        "scalings",
        {
            "scaling": ["raw", "harmonized", "iscm", "squires", "uumc", "dao"],
            "learners": learners,
        },
    )
    results = results[(results.data == "raw") | (results.scaling == "raw")]
    results = results.assign(simulator=results.scaling.where(results.data == "raw", "standardized"))
    sortabilities = (
        results.groupby("simulator", sort=False)[list(SORTABILITIES)]
        .mean()
        .sort_index(key=lambda names: ~names.isin(["raw", "standardized"]), kind="stable")
    )
    distances = results.pivot_table("shd", "simulator", "learner").reindex(
        index=sortabilities.index, columns=list(learners)
    )

    def draw(canvas: Any) -> None:
        for axes, table, title in zip(
            canvas.subplots(2, sharex=True),
            (sortabilities, distances),
            ("sortability", "SHD"),
            strict=True,
        ):
            table.plot.bar(ax=axes, rot=0, ylabel=title, xlabel="", width=0.8)
            axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        canvas.axes[0].axhline(0.5, color="black", linewidth=0.8)

    study.save("scalings", draw, (10, 5.5))
    return [
        TextTable(
            ["Simulator", *table.columns],
            [
                [name, *(figure(value, digits) for value in row)]
                for name, *row in table.itertuples()
            ],
        )
        for table, digits in ((sortabilities, 2), (distances, 0))
    ]
