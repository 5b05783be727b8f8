import axibench
from axibench.analyses.lossless import Candidate, cheapest_lossless


def test_lossy_and_unsupported_formats_are_never_chosen():
    toon = Candidate("toon", 9, True)
    others = [Candidate("csv", 5, False), Candidate("toml", None, True)]
    assert cheapest_lossless([*others, Candidate("json", 12, True), toon]) == toon
    assert cheapest_lossless(others) is None


def test_the_input_as_given_wins_only_if_no_format_matches_it():
    json = Candidate("json", 9, True)
    assert cheapest_lossless([Candidate("as-given", 9, True), json]) == json
    assert cheapest_lossless([Candidate("as-given", 8, True), json]).format == "as-given"


def test_the_closing_line_and_the_plot_of_a_saved_result_name_the_same_format(tmp_path):
    axibench.compare(text='{"a":[1,2,3]}', formats="json-pretty,as-given").save(tmp_path / "saved.json")
    saved = axibench.report(tmp_path / "saved.json")
    assert saved.findings["cheapest_lossless"].startswith("as-given")
    assert saved.plot().axes[0].get_title().startswith("as-given")
