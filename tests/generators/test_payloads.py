import pytest
from freeze_datasets import FOLDER, frozen

import axibench
from axibench.generators.domains import DOMAINS


def test_the_frozen_datasets_match_the_generators():
    assert {path.name: path.read_text("utf-8") for path in FOLDER.iterdir()} == frozen()


@pytest.mark.parametrize("domain", DOMAINS)
def test_shapes(domain):
    def rows(name, **options):
        return axibench.generate(name, domain=domain, **options)[domain]

    assert {len(row) for row in rows("list")} == {4}
    assert {len(row) for row in rows("wide-list")} == {40}
    assert len({tuple(row) for row in rows("ragged")}) > 5
    assert rows("empty") == []
    assert rows("nested", rows=30)[:15] == rows("nested") != rows("nested", seed=1)


@pytest.mark.parametrize("language", ["de", "ja", "ru"])
def test_language_and_length(language):
    body = axibench.generate("detail", language=language, text_length=900)["task"]["body"]
    assert len(body) == 900 and not body.isascii()


@pytest.mark.parametrize(
    "options",
    [
        {"dataset": "lists"},
        {"dataset": "error", "rows": 3},
        {"dataset": "list", "rows": 0},
        {"dataset": "list", "domain": "x"},
    ],
)
def test_bad_options(options):
    with pytest.raises(axibench.UsageError):
        axibench.generate(**options)
