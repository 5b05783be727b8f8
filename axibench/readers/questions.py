"""A user's file of questions and answers -> Questions."""

import os
from math import isfinite
from typing import Any

from axibench.model.errors import AxibenchError
from axibench.model.questions import Kind, Question
from axibench.model.shape import wrapper_key
from axibench.readers.files import read_text, reading
from axibench.readers.payloads import from_text

_FIX = 'Give each entry a question and an answer, such as {"question": "How many tasks are open?", "answer": 14}'


def read_questions(path: str) -> list[Question]:
    """JSON Lines, JSON, YAML or CSV. An entry that is there twice is asked once."""
    with reading(path):
        text = read_text(path)
        if not text.removeprefix("\ufeff").strip():
            raise AxibenchError("it holds no questions", _FIX)
        payload = from_text(path, text, os.path.splitext(path)[1])
        questions: dict[str, Question] = {}
        for number, entry in enumerate(_entries(payload.value), start=1):
            question = _question(entry, number, is_table=payload.syntax in ("csv", "tsv"))
            if questions.setdefault(question.text, question).answer != question.answer:
                raise AxibenchError(f"entry {number} repeats a question with another answer", "Keep the right one")
        if not questions:
            raise AxibenchError("it holds no questions", _FIX)
        return list(questions.values())


def _entries(value: Any) -> list[Any]:
    if key := wrapper_key(value):
        value = value[key]
    return value if type(value) is list else [value]


def _question(entry: Any, number: int, is_table: bool) -> Question:
    fields = {key.strip().casefold(): item for key, item in entry.items()} if type(entry) is dict else {}
    text = fields.get("question")
    if not isinstance(text, str) or not text.strip():
        raise AxibenchError(f"entry {number} has no question", _FIX)
    answer = fields.get("answer", "")
    if isinstance(answer, str):
        answer = answer.strip()
    if answer == "" or (is_table and answer is None):  # an empty cell is more likely forgotten than null
        raise AxibenchError(f"entry {number} has no answer", _FIX)
    if is_table and isinstance(answer, str) and answer.startswith("[") and answer.endswith("]"):
        answer = from_text("answer", answer, ".yaml").value
    for item in answer if type(answer) is list else [answer]:
        if isinstance(item, dict | list) or (isinstance(item, float) and not isfinite(item)):
            fix = "Give text, a finite number, true, false, null, or a list of those"
            raise AxibenchError(f"the answer of entry {number} cannot be checked", fix)
    return Question(Kind.USER, text.strip(), answer)
