import re

import nbformat
import pytest
from run_notebooks import FOLDER, executed


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_on_the_public_api_and_is_committed_with_its_output(path):
    committed = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    fresh = [cell for cell in executed(path).cells if cell.cell_type == "code"]
    assert not any(
        cell.metadata or re.search(r"from axibench|import axibench\.|\._", cell.source) for cell in committed
    )
    assert any("image/png" in output.data for cell in fresh for output in cell.outputs)
    # The last cell measures the reader's own machine.
    for old, new in zip(committed[:-1], fresh[:-1], strict=True):
        assert [re.findall(r"[\d.]+", each.data["text/plain"]) for each in old.outputs] == [
            re.findall(r"[\d.]+", each.data["text/plain"]) for each in new.outputs
        ], "run `python scripts/run_notebooks.py`"
