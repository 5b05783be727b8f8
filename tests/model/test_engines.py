import json
from importlib.metadata import version

import axibench
from axibench.execution import workers
from axibench.model import engines
from tests.support import cli


def provenance(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)["provenance"]


def test_a_small_job_names_only_what_ran():
    found = provenance("compare", "--dataset", "list", "-f", "toon,json,csv")
    assert found["tokenizers"]["o200k"]["engine"] == "tiktoken"
    assert found["encoders"] == {"toon": "toons", "json": "json", "csv": "axibench"}
    assert found["libraries"] == {"tiktoken": version("tiktoken"), "toons": version("toons")}


def test_a_large_job_names_the_stand_ins():
    found = provenance("compare", "--dataset", "list", "--rows", "30000", "--domain", "pods", "-f", "json,yaml,toon")
    assert found["tokenizers"]["o200k"]["engine"] == "gigatoken"
    assert found["encoders"] == {"json": "orjson", "yaml": "ryaml", "toon": "toons"}


def test_a_call_names_nothing_from_the_call_before():
    assert axibench.compare({"tiny": 1e-9}, formats="toon").to_dict()["provenance"]["encoders"]["toon"] == "python-toon"
    assert set(axibench.count(text="hello").to_dict()["provenance"]["libraries"]) <= {"tiktoken", "gigatoken"}


def test_what_ran_in_a_worker_is_named():
    with engines.recording():
        list(workers.spread(engines.ran, ["toons", "ryaml"]))
        assert list(engines.named_in({})["libraries"]) == ["ryaml", "toons"]


def test_a_saved_result_keeps_its_provenance(tmp_path):
    cli("compare", "--dataset", "list", "-o", tmp_path / "saved.json")
    assert (
        provenance("report", tmp_path / "saved.json") == json.loads((tmp_path / "saved.json").read_text())["provenance"]
    )
