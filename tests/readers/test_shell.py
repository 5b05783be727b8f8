import pytest
from hypothesis import given
from hypothesis import strategies as st

from axibench.readers.shell import invocation


@pytest.mark.parametrize(
    ("line", "name"),
    {
        "gh pr view 12 --json title 2>&1": "gh pr view",
        "cd ~/x && TOKEN=abc sudo -u root kubectl -n prod get pods": "kubectl get",
        "gh -R org/private issue list": "gh issue list",
        "npx -y gh-axi@1.2 run view 7": "gh-axi run view",
        "uv run --with rich python -m pytest -q": "pytest",
        "bash -lc 'cd x; git -C repo status'": "git status",
        "timeout 30 env A=1 /opt/bin/docker compose up": "docker compose up",
        "aws ec2 describe-instances": "aws ec2 describe-instances",
        "docker run hunter": "docker run",
        "git checkout secretbranch": "git checkout",
        "mytool widgets list secret": "mytool list",
        "tasks issue list": "tasks issue list",
        "mytool projects list": "mytool projects list",
        "service acme-billing restart": "service restart",
        "service network restart": "service restart",
        "nmcli acmewifi up": "nmcli up",
        "mycli hunter login": "mycli login",
        "mycli --password test login": "mycli login",
        "git --no-pager rev-parse hunter": "git",
        "docker attach test-hunter": "docker attach",
        "mytool -- list": "mytool",
        "mytool hunter": "mytool",
        "grep status notes.txt": "grep",
        "echo hunter": "echo",
        "echo hunter | mytool login": "mytool login",
        "cat <<EOF > x\nhunter two\nEOF": "cat",
        '"$TOOL" hunter': "(computed)",
        "uv run --index-url https://bob:hunter2@example.com/simple pytest": "uv run",
        "npx --token hunter vercel ls": "npx",
        "sudo --odd hunter": "sudo",
        "ghp_" + "a1B2c3D4e5F6g7H8i9J0": "(computed)",
        "cargo +nightly build": "cargo build",
        "psql -h db": "psql",
        "git add . && npm test": "git add + others",
    }.items(),
)
def test_a_name_holds_subcommands_and_no_argument(line, name):
    assert invocation(line).name == name


@pytest.mark.parametrize(
    ("line", "piped", "several"),
    [
        ("cd x && gh pr list", False, False),
        ("gh pr list --search 'a | b; c'", False, False),
        ("gh pr view $(gh pr list | head -1)", False, False),
        ("cd x && gh pr list 2>&1 | head -5", True, False),
        ("gh pr view 1; echo ---; gh pr view 2", False, True),
        ("for n in 1 2; do gh pr view $n; done", False, True),
        (("zsh", "-lc", "ls | wc -l"), True, False),
    ],
)
def test_pipes_and_chains(line, piped, several):
    assert invocation(line)[2:4] == (piped, several)


@given(
    st.lists(st.sampled_from([*"|&;()<>'\"`$\\\n{} =-", "sudo", "bash -c", "gh", "<<E", "for", "do", "\ud800"])).map(
        "".join
    )
)
def test_any_line_has_a_name(line):
    assert 0 < len(invocation(line).name) < 120
