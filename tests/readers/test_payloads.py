import datetime
import decimal
import json
import time

import pandas
import psutil
import pytest

import axibench
from axibench import AxibenchError
from axibench.execution import programs
from axibench.model.payload import MAX_BYTES
from tests.support import by, posix_only, python

TEXT = '{\n "name": "café",\n "n": [1, 2]\n}\n'


def value_of(*data, **options):
    return json.loads(axibench.encode(*data, format="json", **options))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_byte_order_mark_changes_nothing(write, encoding):
    clean, saved = write("a/é x.JSON", TEXT), write("b/é x.JSON", TEXT.encode(encoding))
    assert axibench.compare(saved).to_json() == axibench.compare(clean).to_json()


def test_another_encoding_is_named(write):
    with pytest.raises(AxibenchError, match=r"line 2.*Windows-1252"):
        axibench.compare(write("a.json", TEXT.encode("cp1252")))


def test_as_given_keeps_its_colour_and_loses_its_final_newline(o200k):
    text = '\x1b[32m{"a": 1}\x1b[0m'
    assert by(axibench.compare(text=text + "\n"), "formats", "format")["as-given"] == o200k(text)
    assert by(axibench.count(text=text + "\n"), "counts", "source") == {"text": o200k(text + "\n")}


def test_the_limits(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(AxibenchError, match="64 MB"):
        axibench.compare(tmp_path / "big.json")
    deepest = '{"a":' * 100 + "1" + "}" * 100
    assert by(axibench.compare(text=deepest), "formats", "format", "fidelity")["toml"] == "lossless"
    with pytest.raises(AxibenchError, match="100 levels"):
        axibench.compare(text=f"[{deepest}]")


@pytest.mark.parametrize(
    ("text", "message"), [('["\\ud800"]', "lone surrogate"), ("[1e9999999999]", "exponent"), (" \n", "empty")]
)
def test_json_that_holds_no_usable_value(text, message):
    with pytest.raises(AxibenchError, match=message):
        axibench.compare(text=text)


def test_python_values_become_plain():
    shared = {"x": (1, 2)}
    value = {"a": shared, "b": shared, 3: datetime.date(2027, 1, 2), "d": decimal.Decimal("1.5")}
    assert value_of(value) == {"a": {"x": [1, 2]}, "b": {"x": [1, 2]}, "3": "2027-01-02", "d": 1.5}
    assert "&" not in axibench.encode(value, "yaml")
    for bad in ({"a": object()}, {1: "a", "1": "b"}):
        with pytest.raises(AxibenchError):
            axibench.compare(bad)


def test_a_data_frame_is_its_rows():
    frame = pandas.DataFrame({"k": ["a", "b"], "n": [1.5, None], "at": pandas.to_datetime(["2027-01-02", None])})
    rows = [{"k": "a", "n": 1.5, "at": "2027-01-02T00:00:00"}, {"k": "b", "n": None, "at": None}]
    assert value_of(frame) == value_of(frame.set_index("k")) == rows


def test_a_command_has_no_input_and_may_fail_with_a_structured_error():
    assert value_of(command=python("import sys; print([len(sys.stdin.read())])")) == [0]
    failing = python('import sys; sys.stderr.write(\'{"error": "no"}\'); sys.exit(4)')
    assert "exited 4" in axibench.compare(command=failing).result.about["notes"][0]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["no-such-program-here"], "command not found"),
        (python("import sys; sys.exit('it broke badly')"), "exited 1 and printed no payload: it broke badly"),
        (python("pass"), "printed nothing"),
        (python("while True: print('y' * 99999)"), "more than the limit"),
    ],
)
def test_a_command_that_gives_nothing_to_measure(command, message):
    with pytest.raises(AxibenchError, match=message):
        axibench.compare(command=command, read_as="json")


@posix_only
@pytest.mark.parametrize(("own_session", "then"), [(False, "pass"), (True, "time.sleep(60)")])
def test_no_child_outlives_its_command(own_session, then):
    child = f"subprocess.Popen(['sleep', '60'], start_new_session={own_session})"
    run = programs.run(python(f"import subprocess, time; print({child}.pid, flush=True); {then}"), timeout=2)
    assert bool(run.stopped) == own_session
    time.sleep(0.2)
    pid = int(run.stdout)
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_result_does_not_repeat_a_commands_arguments():
    assert "s3cret" not in axibench.compare(command=[*python("print([1])"), "--token", "s3cret"]).to_json()
