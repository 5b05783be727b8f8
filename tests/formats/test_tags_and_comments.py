"""What a text holds beside its value is kept, or named as lost."""

import subprocess
import sys

import pytest
import yaml

import axibench
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError, LossWarning
from tests.support import by

TAGGED = """\
bucket:
  name: !Ref Stage
  size: !If [big, 1.00000000000000000001, !Ref Small]
  owner: !<tag:example.org,2027:user> {id: 1, face: "😀"}
  icon: !!binary aGk=
  port: !Env "80"
  none: !Env ""
  !Key k: v
"""


def nodes(node):
    """PyYAML's own view of a document, with every tag."""
    if isinstance(node, tuple | list):
        return [nodes(each) for each in node]
    return node.tag, node.value if isinstance(node.value, str) else nodes(node.value)


def losses(path):
    return by(axibench.compare(path), "formats", "format", "loses")


@pytest.fixture
def tagged(tmp_path):
    (path := tmp_path / "stack.yaml").write_text(TAGGED, encoding="utf-8")
    return path


def test_yaml_writes_every_tag_back(tagged):
    assert nodes(yaml.compose(axibench.encode(tagged, "yaml"))) == nodes(yaml.compose(TAGGED))
    assert axibench.encode(tagged, "yaml", select="bucket.{n: name}", truncate=9) == "n: !Ref Stage"


def test_other_formats_show_the_tag_and_are_lossy(tagged):
    lost = losses(tagged)
    assert {name for name in lost if "tags" not in lost[name]} == {"yaml", "as-given"}
    assert not lost["yaml"]
    with pytest.warns(LossWarning, match="tag"):
        assert axibench.encode(tagged, "json", select="bucket.name") == '{"!Ref":"Stage"}'


def test_a_profile_finds_the_fields_under_a_tag_and_stays_in_yaml(tagged):
    report = axibench.profile(tagged)
    assert by(report, "fields", "path", "tokens")['bucket.name."!Ref"'] > 0
    assert {row["format"] for row in report.tables["what_if"]} == {"as-given", "yaml"}


def test_neither_a_core_tag_nor_a_key_that_looks_like_a_tag_is_one():
    assert axibench.encode(text="a: !!str 1\nb:\n  '!Ref': x\n", format="yaml") == "a: '1'\nb:\n  '!Ref': x"


@pytest.mark.parametrize(
    ("suffix", "text", "commented"),
    [
        ("yaml", "# about\na: 1", True),
        ("yaml", "é: 1 # about", True),
        ("yaml", "a: [1, # about\n  2]", True),
        ("yaml", "a: | # about\n  text", True),
        ("yaml", "a: |\n  text\n# about", True),
        ("yaml", "a: !T # about\n  text", True),
        ("yaml", "é: 'x # y'\nb: c#d\ne: |\n  # shell\nf: \"#\"", False),
        ("toml", "a = 'x' # about", True),
        ("toml", 'a = "x\\" # y"\n"#" = \'#\'\nb = """\n# "c"\n"""\nc = \'\'\'\n# d\'\'\'', False),
        ("toon", "# about\na[1]{b}:\n  # more\n  1", True),
        ("toon", "a: x # y", False),
    ],
)
def test_comments_are_a_loss_and_a_part_of_their_own(suffix, text, commented, tmp_path):
    (path := tmp_path / f"in.{suffix}").write_text(text, encoding="utf-8")
    lost = losses(path)
    assert not lost["as-given"]
    assert {lost[name] for name in ("json", "yaml", "toon")} <= ({"comments", "tags, comments"} if commented else {""})
    report = axibench.profile(path)
    assert ("comments" in by(report, "syntax", "kind", "tokens")) == commented
    assert not (commented and any(row["lossless"] for row in report.tables["what_if"][1:2]))


def test_a_comment_is_no_cost_of_the_next_field():
    fields = by(axibench.profile(text="a: 1\n# " + "word " * 50 + "\nb: 2"), "fields", "path", "tokens")
    assert fields["b"] < 10 < 50 < fields["(root)"]


def test_encode_says_on_standard_error_that_comments_are_left_out():
    command = [sys.executable, "-m", "axibench", "encode", "-f", "json"]
    run = subprocess.run(command, input="port: 80 # default\n", capture_output=True, text=True, check=True)
    assert run.stdout == '{"port":80}' and "comments" in run.stderr


@pytest.mark.parametrize("title", ["Mend it # soon", "Mend #12", "&more to come"])
def test_a_text_that_is_both_toon_and_yaml_is_read_whole(title):
    parsed = parse(f"task:\n  title: {title}\n  tags: []")
    assert parsed.value == {"task": {"title": title, "tags": []}}
    assert bool(parsed.notes) == (" # " in title)


@pytest.mark.parametrize("after", ["[notice] Upgrade now", "3 found", "[1/3] done", "Done."])
def test_text_after_json_is_named_with_its_line(after):
    with pytest.raises(AxibenchError, match="text follows the JSON, on line 3"):
        parse(f'[{{"a": 1}}]\n\n{after}\n')


def test_a_tag_that_yaml_1_1_would_imply_is_still_written(tmp_path):
    source = tmp_path / "dates.yaml"
    source.write_text("day: !!timestamp 2020-01-01\ntext: '2020-01-01'")
    assert axibench.encode(source, "yaml").strip() == source.read_text()
