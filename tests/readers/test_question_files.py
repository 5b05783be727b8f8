import pytest

from axibench.analyses.answerable import unanswerable
from axibench.analyses.answers import mark
from axibench.cuts import Cuts
from axibench.model.errors import AxibenchError
from axibench.model.questions import Mark
from axibench.readers.questions import read_questions

FILES = {
    "q.jsonl": '{"question": "How many?", "answer": 14}\n{"question": "Who?", "answer": ["ada", "bo"]}\n',
    "q.json": '{"questions": [{"question": "How many?", "answer": 14}, {"question": "Who?", "answer": ["ada", "bo"]}]}',
    "q.yaml": "- question: How many?\n  answer: 14\n- question: Who?\n  answer: [ada, bo]\n",
    "q.csv": "Question;Answer\r\nHow many?;14\r\nWho?;[ada, bo]\r\n",
}


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return read_questions(str(tmp_path / name))


@pytest.mark.parametrize("name", FILES)
def test_every_syntax_gives_the_same_questions(tmp_path, name):
    count, people = read(tmp_path, name, FILES[name])
    assert (count.text, people.answer) == ("How many?", ["ada", "bo"])
    assert mark("There are 14.", count.answer) is Mark.RIGHT
    rows = [{"owner": "ada"}, {"owner": "bo"}]
    assert unanswerable([count, people], rows, Cuts(limit=1)) == [people]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "no questions"),
        ('[{"answer": 1}]', "entry 1 has no question"),
        ('[{"question": "a"}]', "entry 1 has no answer"),
        ('[{"question": "a", "answer": {"b": 1}}]', "cannot be checked"),
        ('[{"question": "a", "answer": 1}, {"question": "a", "answer": 2}]', "entry 2 repeats"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, text, cause):
    with pytest.raises(AxibenchError, match=cause):
        read(tmp_path, "q.json", text)


@pytest.mark.parametrize("text", ["", "\n", "\ufeff\r\n"])
def test_an_empty_file_is_asked_for_questions(tmp_path, text):
    with pytest.raises(AxibenchError, match="holds no questions"):
        read(tmp_path, "q.yaml", text)
