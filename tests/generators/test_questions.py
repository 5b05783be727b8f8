"""Questions against a solver that knows only their wording and the value."""

import json
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from axibench.analyses.answerable import unanswerable
from axibench.analyses.answers import mark
from axibench.cuts import Cuts
from axibench.generators.questions import draw
from axibench.model.questions import Kind, Mark
from axibench.readers.payloads import from_folder

SHAPES = ["list", "envelope", "map", "no id", "ragged"]
ID = r"(`[^`]+`|key|position \(the first is 1\))"


def payload(shape, seed):
    chance = random.Random(seed)
    rows = [
        {
            "id": 1000 + index * 3,
            "state": chance.choices(["open", "closed", "held"], [8, 1, 1])[0],
            "done": chance.random() < 0.1,
            "price": chance.randrange(1, 900) / 100,
            "owner": {"login": f"user-{chance.randrange(12)}"},
            "note": f"words {chance.randrange(25)} " + "and more " * 9 + "end",
        }
        for index in range(chance.randrange(30, 50))
    ]
    if shape == "envelope":
        return {"cursor": "abc", "tasks": rows}
    if shape == "map":
        return {f"pkg-{row.pop('id')}": row for row in rows}
    if shape == "no id":
        return [{key: item for key, item in row.items() if key != "id"} for row in rows]
    if shape == "ragged":
        return [{key: item for key, item in row.items() if key == "id" or chance.random() < 0.7} for row in rows]
    return rows


def get(row, name):
    if not name.startswith("`"):
        return row["@key"] if name == "key" else row["@position"]
    for key in name.strip("`").split("."):
        row = row.get(key) if isinstance(row, dict) else None
    return row


def meeting(rows, condition):
    name, relation, wanted = re.fullmatch(r"(`.+?`) (equal to|greater than) (.+)", condition).groups()
    wanted = json.loads(wanted)
    if relation == "equal to":
        return [row for row in rows if get(row, name) == wanted]
    return [row for row in rows if get(row, name) is not None and get(row, name) > wanted]


def solve(text, value):
    if found := re.fullmatch(r"What is the value of (`.+`), outside any list\?", text):
        return get(value, found[1])
    entries = value.get("tasks", value.get("items", value)) if isinstance(value, dict) else value
    pairs = entries.items() if isinstance(entries, dict) else enumerate(entries)
    rows = [{**row, "@key": key, "@position": number} for number, (key, row) in enumerate(pairs, 1)]
    text = text.replace("`tasks`", "the data")
    if found := re.fullmatch(rf"What is the (`.+`) of the row of the data whose {ID} is (.+)\?", text):
        (row,) = [row for row in rows if get(row, found[2]) == json.loads(found[3])]
        return get(row, found[1])
    if found := re.fullmatch(rf"Which row of the data has (.+)\? Give its {ID}\.", text):
        (row,) = meeting(rows, found[1])
        return get(row, found[2])
    if found := re.fullmatch(rf"Which rows of the data have (.+)\? Give the {ID} of each\.", text):
        return [get(row, found[2]) for row in meeting(rows, found[1])]
    if found := re.fullmatch(r"How many rows of the data have (.+)\?", text):
        return len(meeting(rows, found[1]))
    if found := re.match(r"When it was sent, the data had (\d+) rows", text):
        return len(rows) < int(found[1])
    if found := re.fullmatch(r"What is the (sum of|highest|lowest) (`.+?`) across .*?(?:that have (.+))?\?", text):
        chosen = meeting(rows, found[3]) if found[3] else rows
        numbers = [Fraction(str(get(row, found[2]))) for row in chosen if get(row, found[2]) is not None]
        return float({"sum of": sum, "highest": max, "lowest": min}[found[1]](numbers))
    assert text == "How many rows are present in the data?"
    return len(rows)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_answers_agree_with_the_solver_and_cannot_be_guessed(shape, seed):
    value = payload(shape, seed)
    questions = draw(value, 150, seed)
    assert {question.kind for question in questions} == set(Kind) - {Kind.USER}
    assert len({(question.text, question.version) for question in questions}) == 150
    for question in questions:
        assert solve(question.text, question.shown(value)) == question.answer, question.text
        if question.kind is not Kind.CUT_OFF:
            assert json.dumps(question.answer) not in re.findall(r'"[^"]*"|[\d.]*\d|\w+', question.text)
    assert Counter(str(question.answer) for question in questions).most_common(1)[0][1] <= 0.15 * len(questions)


def test_the_commonest_value_of_a_field_scores_half_at_most():
    questions = draw(payload("list", 1), 10_000)
    for field in ("state", "done"):
        answers = [each.answer for each in questions if each.text.startswith(f"What is the `{field}` of")]
        assert Counter(answers).most_common(1)[0][1] <= len(answers) / 2


def test_each_cut_off_wording_is_once_yes_and_once_no():
    answers = {}
    for question in draw(payload("envelope", 0), 200):
        if question.kind is Kind.CUT_OFF:
            answers.setdefault(question.text, []).append(question.answer)
    assert [sorted(pair) for pair in answers.values()] == [[False, True]] * 6


def test_a_larger_draw_starts_with_the_same_questions():
    value = payload("ragged", 2)
    assert draw(value, 300, 5)[:40] == draw(value, 40, 5) != draw(value, 40, 6)


def test_a_small_payload_gives_what_it_has():
    drawn = draw({"task": {"title": "Mend the roof", "owner": {"login": "ada"}, "due": None}}, 50)
    assert len(drawn) < 50
    assert {question.answer for question in drawn} == {"Mend the roof", "ada"}
    assert [draw(value, 5) for value in ([], {}, None, 3)] == [[]] * 4


def test_lists_inside_rows_are_asked_about():
    value = [{"id": "a1", "parts": [{"name": "bolt", "size": 4}, {"name": "nut", "size": 9}]}, {"id": "b2"}]
    answers = {question.text: question.answer for question in draw(value, 99)}
    inner = 'the list `parts` (in the row of the data whose `id` is "a1")'
    assert answers[f"What is the sum of `size` across all rows of {inner}?"] == 13


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("cuts", [Cuts(truncate=10), Cuts(limit=12), Cuts(fields=["price", "state"])])
def test_what_a_cut_leaves_answerable_can_still_be_solved(shape, cuts):
    if shape == "map" and cuts.fields:
        cuts = Cuts(fields=["*.price"])
    value = payload(shape, 4)
    questions = draw(value, 120)
    lost = unanswerable(questions, value, cuts)
    assert 0 < len(lost) < len(questions)
    for question in questions:
        if question not in lost:
            assert solve(question.text, question.shown(cuts.apply(value))) == question.answer, question.text


def test_a_cut_that_takes_nothing_loses_no_question():
    value = payload("list", 0)
    assert unanswerable(draw(value, 100), value, Cuts(truncate=500, limit=500)) == []


def test_the_right_answer_is_marked_right_on_every_dataset():
    payloads, _ = from_folder(str(Path(__file__).parents[2] / "datasets" / "captured"))
    questions = [question for each in payloads.values() for question in draw(each.value, 30)]
    assert len(questions) > 100
    for question in questions:
        assert mark(json.dumps(question.answer, ensure_ascii=False), question.answer, question.text) is Mark.RIGHT


def test_no_question_holds_a_secret():
    tokens = ["ghp_" + "".join(random.Random(seed).choices("abcdefXYZ0123456789", k=36)) for seed in range(5)]
    questions = draw([{"id": 10 + index, "v": token, "n": index * 7} for index, token in enumerate(tokens)], 99)
    assert questions
    assert not any(token in f"{question.text} {question.answer}" for question in questions for token in tokens)
