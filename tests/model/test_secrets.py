import base64
import random
import shlex
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axibench.model.fields import field_tree
from axibench.model.secrets import excerpt, is_secret, known_secrets, last_line, mask_text, mask_words

WORD = "hunter"  # no shape gives it away


def drawn(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


JWT = ".".join([encoded('{"alg":"none"}'), encoded('{"sub":"1"}'), "sig"])
PEM = "-----BEGIN {0}-----\nabc\ndef\n-----END {0}-----".format("RSA PRIVATE KEY")


@pytest.mark.parametrize(
    "line",
    [
        "tool list --token {} --all",
        "tool --api-key={} list",
        "tool -password {}",
        "tool --token-value {} --auth-header={} SECRET_KEY_BASE={}",
        "tool --clientSecret {}",
        "env PGPASSWORD={} AWS_SECRET_ACCESS_KEY={} psql",
        "curl -H 'Authorization: Bearer {}' -H 'X-Api-Key: {}' -H 'Cookie: {}'",
        "curl --header='Authorization: token {}'",
        "curl -u bob:{} -ubob:{} --user=bob:{}",
        "curl 'https://example.com/?page=2&access_token={}&all=1'",
        "tool --db postgres://bob:{}@db:5432/app redis://:{}@cache",
        """tool --data '{{"user": "bob", "password": "{}"}}'""",
        "sh -c 'tool --token {} | head'",
        "tool config set password {}",
        "mysql -p{} app",
        "docker login -p {}",
    ],
)
def test_a_command_line_loses_its_secret_and_nothing_else(line):
    given, wanted = (shlex.split(line.format(*[value] * 3)) for value in (WORD, "***"))
    assert list(mask_words(given)) == wanted
    assert list(mask_words(wanted)) == wanted


@pytest.mark.parametrize("value", ["two words", "a&b'c", "123456", "-dash", "true"])
def test_the_whole_of_a_flags_value_goes(value):
    assert mask_words(["t", "--password", value, f"--password={value}"]) == ("t", "--password", "***", "--password=***")


@pytest.mark.parametrize(
    "text",
    [
        "error: login failed (password={})",
        "user: bob\npassword: {}\nport: 1",
        r'{{"body": "{{\"api_key\": \"{}\"}}"}}',
        "{{'secret': '{}', 'n': 1}}",
        "invalid token '{}'",
        "ran ['tool', '--token', '{}']",
        "sent Authorization: Basic {}",
        "cannot reach amqp://bob:{}@queue/",
        "Run `tool list --token {}` for more",
    ],
)
def test_a_text_loses_its_secret_and_nothing_else(text):
    assert mask_text(text.format(WORD)) == text.format("***")


@pytest.mark.parametrize(
    "secret",
    [JWT, PEM, "ghp_" + "a" * 36, "AKIA" + "A" * 16, "xoxb-" + "1-2-abcdef", drawn(24), drawn(32, "0123456789abcdef")],
    ids=["jwt", "pem", "github", "aws", "slack", "random", "hex"],
)
def test_a_shape_is_enough(secret):
    assert mask_text(f"got {secret}, sorry") == "got ***, sorry"
    assert [field.path for field in field_tree({secret: 1, "name": 2}).walk()] == ["(root)", "name", "*"]


@pytest.mark.parametrize("form", ["bob:{}@tcp(db:3306)/app", "--storepass={}", "<password>{}</password>"])
def test_a_password_of_plain_words_is_found_by_its_place(form):
    assert mask_words(["tool", form.format("-".join(["plain", "words"]))])[1] == form.format("***")


def test_a_key_with_the_shape_of_a_git_hash_is_masked():
    key = drawn(40, "0123456789abcdef")
    assert mask_words(["tool", "sync", key]) == ("tool", "sync", "***")
    assert mask_words(["git", "push", f"https://{key}@example.com/x"])[-1] == "https://***@example.com/x"
    assert key not in mask_words(["git", "push", f"https://{key}:x-oauth-basic@example.com/x"])[-1]
    assert mask_text(f"no account for {key}") == "no account for ***"


@pytest.mark.parametrize("extra", ["", "+/", "-_"])
def test_nearly_every_random_key_is_found(extra):
    keys = [drawn(32, string.ascii_letters + string.digits + extra, seed) for seed in range(300)]
    assert sum(map(is_secret, keys)) >= 0.97 * len(keys)


@pytest.mark.parametrize(
    "line",
    [
        "tool list --max-tokens 500 --tokenizers o200k --sort-key name --key title --author bob",
        "tool --token-file ./token.txt --no-auth list --password-stdin --with-token login",
        "git show 609d03c " + drawn(40, "0123456789abcdef"),
        "tool log --commit " + drawn(40, "0123456789abcdef"),
        "https://example.com/org/repo/commit/" + drawn(40, "0123456789abcdef"),
        "docker run -u 1000:1000 -p 8080:80 app@sha256:" + drawn(64, "0123456789abcdef"),
        "/usr/lib/x86_64-linux-gnu/python3.13/site-packages/MyTool/V2/main.py 1.2.3-rc.1+build5",
        "tool get 123e4567-e89b-12d3-a456-426614174000 20270104T120000Z 12345678901234567890",
        "ListObjectsV2Command Base64UrlEncodedSha256 describe-ec2-instances internationalization",
        "https://example.com:8080/@scope/name?page=2 git@example.com:org/repo.git ssh://git@example.com/x",
        "tool auth token: exits 1",
        "Basic Commands take a Bearer token",
    ],
)
def test_ordinary_words_stay(line):
    assert mask_text(line) == line
    assert list(mask_words(line.split())) == line.split()


def test_a_help_page_keeps_its_placeholders():
    page = "usage: t [--token TOKEN] --password <password>\n  --api-key string   the key\n  auth:  Log in\npass: 12"
    assert mask_text(page) == page


def test_a_known_value_is_masked_wherever_it_is_echoed():
    environment = {"APP_TOKEN": "plainly", "PWD": "/home", "USE_AUTH": "true", "DB": "pg://bob:swordfish@db"}
    known = known_secrets([["tool", "--password", "test"]], environment)
    assert mask_text("plainly swordfish test latest /home true", known) == "*** *** *** latest /home true"


def test_a_cut_leaves_no_part_of_a_secret():
    assert excerpt(f"it said {drawn(40)}", 15) == "it said ***"
    assert excerpt(f"it said {WORD}", 12, ["tool", "--token", WORD]) == "it said ***"
    assert excerpt(f"\x1b[1mtoken\x1b[0m={WORD}", 9) == "token=***"
    assert last_line(f"bad key:\n{PEM}\n", []) == "***"


PARTS = ["token", "--token", "key", "password", "Bearer ", "-u", "://", "a1", WORD, drawn(20), JWT, *" =:@\"'\n&/,"]


@settings(derandomize=True, max_examples=500)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_masking_twice_changes_nothing(text):
    once = mask_text(text)
    assert mask_text(once) == once
    words = mask_words(text.split(" "))
    assert mask_words(words) == words


def test_a_pin_is_masked_and_a_pinned_version_is_not():
    assert mask_words(["t", "--pin", "4821", "--pin=1.2.3"]) == ("t", "--pin", "***", "--pin=1.2.3")
