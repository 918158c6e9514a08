import re

import pytest

from scripts.api_reference import reference
from scripts.doc_examples import BLOCK, PAGES, ROOT, with_output
from varsort import balanced_model

GUIDES = ["auditing", "method", "balanced", "series", "large", "embedding"]


def read(page):
    return page.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_print_what_the_page_shows(page, tmp_path):
    assert with_output(read(page), tmp_path) == read(page), "run scripts/doc_examples.py"


def test_stale_output_is_noticed(tmp_path):
    page = "```python\nprint(1); print(2)\n```\n\n```text output\n{}\n```\n"
    assert with_output(page.format("3"), tmp_path) == page.format("1\n2")
    assert with_output(page.format("3\n..."), tmp_path) == page.format("1\n...")


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_starts_with_an_example_and_its_output(guide):
    opening = read(ROOT / "docs" / f"{guide}.md").split("\n## ")[0]
    assert "```text output" in opening


def test_links_lead_to_their_page_and_heading():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(target)))
                anchors = [
                    re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
                ]
                assert anchor in anchors, (page, path, anchor)


def test_the_api_reference_is_current():
    assert read(ROOT / "docs" / "reference" / "api.md") == reference()


def test_every_imbalance_is_defined():
    page = read(ROOT / "docs/reference/simulation.md")
    features = balanced_model(12, noise="exponential", seed=0).imbalances
    assert len(features) == 32
    assert [name for name in features if f"`{name}`" not in page] == []
