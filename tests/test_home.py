"""Bare `axibench`."""

from axibench.cli import home


def test_it_counts_the_servers_of_the_configuration(tmp_path, monkeypatch):
    (tmp_path / "axibench.toml").write_text('[[server]]\ncommand = "python server.py"\n')
    monkeypatch.chdir(tmp_path)
    assert "axibench.toml, 1 server" in home.view(as_json=True)
