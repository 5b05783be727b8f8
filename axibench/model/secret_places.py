"""Secrets that their place gives away, whatever they look like: the value of `--token`, the password in a URL."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum

from axibench.model.secret_shapes import Span


class Holds(Enum):
    """What a name says of its value."""

    NO_SECRET = "no secret"
    EITHER = "either"  # as `key`, which may be a column to sort by: the value decides
    SECRET_IF_DIGITS = "secret if digits"  # as `pin`, which may also be a version to stay at
    SECRET = "secret"


_ENDINGS = tuple(
    "token secret password passwd passphrase passcode credential credentials authorization cookie apikey accesskey "
    "secretkey privatekey sessionid storepass keypass".split()
)
_LAST_WORDS = ("pass", "pwd", "pw", "auth", "pat", "jwt", "bearer", "otp", "totp", "sig", "signature", "creds")
_PLAIN_ALONE = ("pass", "pwd", "auth", "signature")  # as in `pass: 12` and `auth: Log in`
_KINDS_OF_KEY = frozenset(
    "api access account admin app auth client encryption license master private secret shared signing "
    "subscription".split()
)
_FORMS = ("value", "string", "header", "base")  # as in --token-value and SECRET_KEY_BASE
_SWITCHES = ("no", "with", "without", "show", "ask", "use", "has", "is", "skip", "max", "min", "per")
_LONGEST_NAME = 80
_DEEPEST_INDENT = 40
_LONGEST_DOUBTFUL = 200  # characters of a value that are read to decide; a longer key is found by its shape

_ASSIGNS = r"[ \t]*+(?:=[>=]?|:(?!:|//))[ \t]*+"
_FOLLOWS = r"[ \t](?=[^\s-])|(?<=[\"']), ?(?=[\"'][^-])"  # the next word of a line, or of a printed list of words
_NAME = rf"(?<![\w.-])(?P<name>[\w.-]++)(?:\\?[\"'])?(?:(?P<sign>{_ASSIGNS})|{_FOLLOWS})"
_ELEMENT = r"<([\w.:-]++)>([^<>\n]++)</\1>"  # of XML
_SCHEME = r"(?i:(?:bearer|basic|token|digest) +)?"
_QUOTED = r"""\\"(?P<escaped>(?:(?!\\").)*+)|"(?P<double>(?:[^"\\\n]|\\.)*+)|'(?P<single>[^'\n]*+)"""
_TO_WORD_END = rf"""{_QUOTED}|{_SCHEME}(?P<bare>[^\s"'`&{{\[][^\s"'`&]*+)"""
_TO_LINE_END = rf"""{_QUOTED}|{_SCHEME}(?P<bare>[^\s"'`{{\[][^\r\n"'`]*+)"""
# What help pages and messages write where a value would stand.
_STAND_IN = (
    r"<[\w .-]+>|\$\{?[A-Z_]+\}?|\$[({].*|\.\.\.|(?:[A-Z]+_)*(?:TOKEN|KEY|SECRET|PASSWORD|VALUE|TEXT|STRING)"
    r"|true|false|null|[Nn]one|string|required|missing|not set|to|or|and|is|flag|option"
)
# A sentence may go on after these words, as in `invalid token: expected 40 characters`.
_ALSO_PROSE = ("token", "secret", "credential", "credentials")
_CLAUSE = r": [a-z]{1,12} \w"
_IN_CONTEXT = (
    # A URL's password, not its port. People leave a / or an @ in it unescaped.
    r"://[^\s/:]*+:(?![0-9]+(?:[/?#]|\s|$)|//)([^\s@:]++(?:@[^\s/@]*+)*|[^\s/]+)@",
    r"(?<![\w.-])[\w.-]++:([^\s@]++)@(?:tcp[46]?|unix)\(",  # the same in Go's address of a MySQL server
    r"\bhttps?://([^\s/:@]{12,}+)@",  # a token that stands for the user
    r"(?<![\w-])(?:-[uU] ?|--(?:proxy-)?user[ =])[\"']?[^\s:\"'=]{0,100}+:(?![0-9]{1,5}\b|//)([^\s\"']+)",
    r"\b(?i:bearer) ++(?![a-z]{1,14}\b(?![-.~+/]\w))([\w.~+/=-]{6,})",  # but not "Bearer token"
    r"\bBasic ++(?![A-Za-z][a-z]*\b|[A-Z]+\b)([A-Za-z0-9+/]{8,}=*)",  # but not "Basic Commands"
)
# Where a one-letter flag is known to take a password: the program, or the subcommand, that stands before it.
_SHORT_FLAGS = {"login": "-p", "sshpass": "-p", "mongosh": "-p", "redis-cli": "-a", "sqlcmd": "-P"}
_JOINED_PASSWORD = ("mysql", "mysqldump", "mysqladmin", "mariadb")  # -pPASSWORD


def holds(name: str) -> Holds:
    """For a flag, a variable, a header, a query parameter or a member of an object."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[-_LONGEST_NAME:])]
    if len(words) > 1 and words[-1] in _FORMS:
        words.pop()
    if not words or words[0] in _SWITCHES:
        return Holds.NO_SECRET
    *before, last = words
    if last == "pin":
        return Holds.SECRET_IF_DIGITS
    if last == "session" or (name.lower() in _PLAIN_ALONE and name != "Pwd"):  # Pwd= is ODBC's
        return Holds.EITHER
    if last.endswith(_ENDINGS) or last in _LAST_WORDS:
        return Holds.SECRET
    if last == "key":
        return Holds.EITHER if _KINDS_OF_KEY.isdisjoint(before) else Holds.SECRET
    return Holds.NO_SECRET


def is_credential(name: str, value: str) -> bool:
    match holds(name):
        case Holds.SECRET:
            return bool(value)
        case Holds.EITHER:
            is_mixed = re.search("[0-9]", value) and re.search("[a-z]", value)
            return bool(is_mixed and re.fullmatch(r"[\w+=-][\w+/=:!@#-]{7,}", value))
        case Holds.SECRET_IF_DIGITS:
            return bool(re.fullmatch(r"[0-9]{4,}", value))
        case Holds.NO_SECRET:
            return False


def spans_in_text(text: str) -> Iterator[Span]:
    for pattern in _IN_CONTEXT:
        for found in re.finditer(pattern, text):
            yield Span(*found.span(1))
    for element in re.finditer(_ELEMENT, text):
        if is_credential(element[1], element[2]):
            yield Span(*element.span(2))
    reached = 0
    for named in re.finditer(_NAME, text):
        if named.start() < reached or not _has_value(named) or holds(named["name"]) is Holds.NO_SECRET:
            continue
        if span := _value_after(named):
            value = text[span.start : span.end]
            if is_credential(named["name"], value):
                reached = span.end
                if not re.fullmatch(_STAND_IN, value):
                    yield span


def _has_value(named: re.Match[str]) -> bool:
    """`token: x`, `--token x` and `token 'x'` do, but not `the token has expired`."""
    quote_follows = named[0] == f"{named['name']} " and named.string.startswith(("'", '"'), named.end())
    return bool(named["sign"]) or named["name"].startswith("--") or quote_follows


def _value_after(named: re.Match[str]) -> Span | None:
    text, name = named.string, named["name"]
    is_certain = holds(name) is Holds.SECRET
    opens_line = not text[max(named.start() - _DEEPEST_INDENT, 0) : named.start()].rpartition("\n")[2].strip()
    is_header = name.lower().endswith(("authorization", "cookie"))
    if name in _ALSO_PROSE and not opens_line and re.compile(_CLAUSE).match(text, named.end("name")):
        return None
    takes_line = is_certain and ":" in (named["sign"] or "") and (opens_line or is_header)
    limit = len(text) if is_certain else named.end() + _LONGEST_DOUBTFUL
    found = re.compile(_TO_LINE_END if takes_line else _TO_WORD_END).match(text, named.end(), limit)
    if not found or not found.lastgroup:
        return None
    value = found[found.lastgroup]
    if found.lastgroup == "bare":
        value = value.rstrip(" ,;:)]}")
    start = found.start(found.lastgroup)
    return Span(start, start + len(value))


def starts_in_words(argv: Sequence[str]) -> Iterator[int | None]:
    """For each word of a command line, where the secret starts that takes up the rest of it."""
    password_flags: set[str] = set()
    joins_password = False
    for at, word in enumerate(argv):
        before = argv[at - 1] if at else ""
        is_setting = at >= 2 and argv[at - 2] == "set"  # config set password VALUE
        names_value = re.fullmatch(r"-[\w.-]+", before) or (is_setting and re.fullmatch(r"[^=\s*]+", before))
        is_flag = re.fullmatch(r"--.*|-[A-Za-z]?", word)
        assigned = re.match(rf"([\w.-]++)(?:=|: *+){_SCHEME}", word)
        user = re.match(r"[^:]*:(?![0-9]{1,5}$|//)(?=.)", word)
        if not is_flag and (before in password_flags or (names_value and is_credential(before, word))):
            yield 0
        elif assigned and is_credential(assigned[1], word[assigned.end() :]):
            yield assigned.end()
        elif user and before in ("-u", "-U", "--user", "--proxy-user"):
            yield user.end()
        elif joins_password and word.startswith("-p") and word != "-p":
            yield len("-p")
        else:
            yield None
        program = word.rpartition("/")[2]
        joins_password = joins_password or program in _JOINED_PASSWORD
        if program in _SHORT_FLAGS:
            password_flags.add(_SHORT_FLAGS[program])
