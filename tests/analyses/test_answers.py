import pytest

from axibench.analyses.answers import mark
from axibench.model.numbers import number_from
from axibench.model.questions import Mark

EXACT = number_from("99999999999999.99")
RIGHT = [
    (14, ["14", "**14**", "14.0", "There are 14 open tasks.", "<think>3 or 4</think>14", "1, 2\nAnswer: 14"]),
    ("14", ["There are 14.", '"14"']),
    (1234567.5, ["1,234,567.50", "1 234 567.5", "$1_234_567.5"]),
    (-3, ["-3", "It is \u22123."]),
    (EXACT, ["99,999,999,999,999.99"]),
    ("Fix bug", ["fix BUG", "`Fix bug`.", 'The title is "Fix bug".', "Fix bug is the title"]),
    ("do or die", ["It is do or die."]),
    (True, ["Yes", "true.", "Yes, there is no last row."]),
    (False, ["No", "No, rows were not cut off.", "The value is false"]),
    (None, ["null", "None."]),
    ([3, 14], ["14, 3", "[3,14]", "The ids are 3 and 14.", "- 3\n- 14", "1. 3\n2. 14"]),
    ([1, 2], ["1. 2\n2. 1"]),
    ([1.5, 2.0], ["1.5, 2"]),
    (["a, b", "c"], ['["c", "a, b"]']),
    ([], ["none", "[]"]),
]
WRONG = [
    (14, ["140", "-14", "14.5", "13, 14, 15", "14 or 15", "It is not 14", "1,014"]),
    (EXACT, ["99999999999999.98"]),
    ("1.10", ["1.1"]),
    (
        "open",
        ["reopened", "open, closed", "It is open or closed", "not open", "It is closed, open", "It is open-ended"],
    ),
    ("open", ["It is closed. It is held. It is open.", "open is one, closed is another"]),
    (True, ["no", "yes or no", "yes, no", "not true"]),
    (None, ["7"]),
    ([3, 14], ["3", "3, 14, 15", "3, 140", "2, 3, 14", "3 or 14", "It is 2, and others are 3, 14"]),
]
UNPARSED = [(14, ["", "I cannot tell", "v14x"]), (True, ["perhaps"]), ([3, 14], ["no idea"]), ("a", [" ", "b " * 400])]


@pytest.mark.parametrize(
    ("expected", "reply", "outcome"),
    [
        (expected, reply, outcome)
        for outcome, cases in [(Mark.RIGHT, RIGHT), (Mark.WRONG, WRONG), (Mark.UNPARSED, UNPARSED)]
        for expected, replies in cases
        for reply in replies
    ],
)
def test_marks(expected, reply, outcome):
    assert mark(reply, expected) is outcome


def test_a_number_repeated_from_the_question_is_no_candidate():
    question = "What is the `size` of the row whose `id` is 7?"
    assert mark("The row with id 7 has size 14.", 14, question) is Mark.RIGHT
    assert mark("7, 14", 14, question) is Mark.WRONG
