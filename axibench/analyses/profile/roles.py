"""Chooses the few fields that tell rows apart and that one acts on, by their names and then by their values."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from axibench.analyses.profile.candidates import FILE_NAMES, Candidate
from axibench.analyses.profile.columns import Shape
from axibench.model.shape import MOST_FIELDS

_USUAL = 3  # fields that have no known role are added only up to this many

_LONGEST_TITLE = 120  # characters, beyond which a text is a body
_LONGEST_SPARE = 30  # characters; a field that has no known role earns its place only by being cheap
_LONGEST_HANDLE = 16  # characters; a longer id is worth replacing by a short one
_SHORTEST_ABBREVIATION = 4  # characters; fewer match the start of an id by chance
_LEAST_FILLED = 0.5  # of its values; a field that is more often blank says little about a row
_ALWAYS_FILLED = 0.95  # the same for a row's name, which every row has
_OF_A_NAME = (Shape.WORD, Shape.PATH, Shape.PHRASE)
_LEAST_VARIETY = 0.5  # of its values must differ for a field of unknown name to pass for a row's name
_PLACES_PER_SECTION = 3  # how far down a role's names a field moves for each section between it and the row


class Role(NamedTuple):
    """A job that a field does in a row. Each list is separated by spaces, with the best first."""

    names: str
    endings: str = ""  # second words that fill it where no name does, as `status` in `build_status`
    shapes: tuple[Shape, ...] = ()  # values that fill it where no ending does


_ID = Role("number iid ifname id key address full_name name names login package path unit pid uid uuid hash sha commit")
_OTHER_ID = Role("", endings="id key slug uuid hash sha")
_TITLE = Role(
    "title name names display_name summary subject message msg label description repo_tags repository command cmd"
)
_WORTH_ITS_LENGTH = ("title", "message", "msg", "summary")  # a row is not known without these, so they may be long
_PATH_NAMES = (*FILE_NAMES, "paths")
_OTHER_TITLE = Role(" ".join(_PATH_NAMES), "name title message path file", (Shape.PATH, Shape.PHRASE))
_PLACE = Role(" ".join(FILE_NAMES), shapes=(Shape.PATH,))
_STATE = Role(
    "state status conclusion phase operstate actions result outcome health ready_replicas active stat",
    "state status",
    (Shape.STATE,),
)
_OUTCOME = Role("conclusion")  # a state of `completed` does not say how it ended
_SEVERITY = Role("severity level levelname", "severity", (Shape.SEVERITY,))
_EVENT_TIME = Role(
    "time timestamp ts date datetime when", endings="timestamp"
)  # the row is an event, and is known by when it happened
_TIME = Role("age updated_at updated modified last_seen created_at created started_at", shapes=(Shape.TIME,))
# Details that say more about a row than a time does, and those that say less.
_MAIN_DETAIL = Role("version latest latest_version tag cpu assignee author user image", "", (Shape.PERCENTAGE,))
_DETAIL = Role(
    "owner type avail available size ready replicas node_name namespace private_ip_address address gateway iface "
    "vpc_id mountpoint mountpoints priority branch head_branch language license description service host hostname "
    "architecture color mtu kind range restarts used edition default_branch"
)

_FILE = Role(" ".join(FILE_NAMES))
_LINE = Role("row line line_number lineno start_line")
_RULE = Role("code rule_id rule check_id test_id symbol")
_MESSAGE = Role("message msg text description", endings="message text")


class Choice(NamedTuple):
    fields: list[Candidate]
    roles: int  # how many of them were chosen for a role that makes a row: the rest are details


def choose(candidates: Sequence[Candidate], is_keyed: bool) -> Choice:
    """No fields if nothing names a row, as in a table of measurements: any choice among those would be arbitrary."""
    usable = [each for each in candidates if each.column.filled >= _LEAST_FILLED and each.column.shape is not Shape.URL]
    if diagnostic := _diagnostic(usable):
        return Choice(diagnostic, len(diagnostic))

    brief = [each for each in usable if each.meaning in _WORTH_ITS_LENGTH or each.column.length <= _LONGEST_TITLE]
    varying = [each for each in brief if not each.column.is_constant]
    row = _Row()
    _name(row, varying)
    row.fill(_EVENT_TIME, [each for each in varying if each.column.shape is Shape.TIME])
    if not row.fields and not is_keyed:  # the rows of a map are named by their keys
        return Choice([], roles=0)
    # That every row is open, or an error, is worth knowing, so these may be constant.
    row.fill(_STATE, brief)
    row.fill(_SEVERITY, brief)
    roles = len(row.fields)
    row.fill(_OUTCOME, brief)
    _add_details(row, varying, brief)
    return Choice(row.fields, roles)


class _Row:
    """The fields chosen so far, of which no two have the same values."""

    def __init__(self) -> None:
        self.fields: list[Candidate] = []

    def free(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        taken = [each.field.values for each in self.fields]
        return [each for each in candidates if each.field.values not in taken]

    def fill(self, role: Role, candidates: Iterable[Candidate]) -> Candidate | None:
        best = _best(role, self.free(candidates))
        if best:
            self.fields.append(best)
        return best


def _best(role: Role, candidates: Sequence[Candidate]) -> Candidate | None:
    names = role.names.split()
    if named := [each for each in candidates if each.meaning in names]:
        return min(named, key=lambda each: names.index(each.meaning) + _PLACES_PER_SECTION * each.distance)
    own = [each for each in candidates if each.distance == 0 and each.column.shape is not Shape.FLAG]
    fitting = [each for ending in role.endings.split() for each in own if each.meaning.partition("_")[2] == ending]
    fitting += [each for shape in role.shapes for each in own if each.column.shape is shape]
    return next(iter(fitting), None)


def _diagnostic(usable: Sequence[Candidate]) -> list[Candidate]:
    """A diagnostic is known by where it is, how grave it is, which rule it breaks, and what it says."""
    if not all(_best(role, usable) for role in (_FILE, _LINE, _MESSAGE)):
        return []
    found = [_best(role, usable) for role in (_FILE, _LINE, _SEVERITY, _RULE, _MESSAGE)]
    return list({each.name: each for each in found if each}.values())


def _name(row: _Row, varying: Sequence[Candidate]) -> None:
    """Adds what a row is called: an identifier and a title."""
    identifier = _identifier(varying)
    if identifier:
        row.fields.append(identifier)
    others = [each for each in varying if not identifier or not _abbreviates(identifier, each)]
    if row.fill(_TITLE, others):
        return

    telling = [each for each in others if each.is_on_many_rows and each.column.variety >= _LEAST_VARIETY]
    words = [each for each in telling if each.column.shape in _OF_A_NAME and each.column.filled >= _ALWAYS_FILLED]
    if identifier is None and words:
        row.fields.append(words[0])  # a table starts with what its rows are about
        row.fill(_PLACE, words)
    elif identifier and identifier.column.shape not in (Shape.NUMBER, Shape.OPAQUE):
        row.fill(_FILE, words)  # the identifier is a name, and needs no second
    else:
        row.fill(_OTHER_TITLE, [each for each in words if each.column.tells_rows_apart or each.meaning in _PATH_NAMES])


def _identifier(varying: Sequence[Candidate]) -> Candidate | None:
    distinct = [each for each in varying if each.column.tells_rows_apart]
    listed = [each for each in distinct if each.is_on_many_rows]
    names = [each for each in varying if each.column.shape is not Shape.NUMBER]  # a name may repeat, a number may not
    best = _best(_ID, distinct) or _best(_ID, names) or _best(_OTHER_ID, listed)
    if best is None and not _best(_EVENT_TIME, distinct):
        best = next((each for each in listed if each.column.shape is Shape.OPAQUE), None)
    if best is None or best.column.shape is not Shape.OPAQUE:
        return best

    short = [each for each in distinct if each.column.length < min(best.column.length, _LONGEST_HANDLE)]
    abbreviation = next((each for each in short if _abbreviates(each, best)), None)
    return abbreviation or _best(Role("short_id key slug"), short) or best


def _abbreviates(short: Candidate, long: Candidate) -> bool:
    if short.column.length < _SHORTEST_ABBREVIATION or long.column.shape is not Shape.OPAQUE:
        return False
    return all(part in whole for part, whole in zip(short.column.sample, long.column.sample, strict=False))


def _add_details(row: _Row, varying: Sequence[Candidate], brief: Sequence[Candidate]) -> None:
    """Fills the room that is left."""
    if len(row.fields) < MOST_FIELDS:
        row.fill(_MAIN_DETAIL, varying)
    has_time = any(each.column.shape is Shape.TIME for each in row.fields)
    if len(row.fields) < MOST_FIELDS and not has_time:
        row.fill(_TIME, [each for each in varying if each.is_on_many_rows and each.column.shape is Shape.TIME])
    for role in (_MAIN_DETAIL, _DETAIL):
        while len(row.fields) < MOST_FIELDS and row.fill(role, filter(_is_readable, varying)):
            pass
    # A detail that is the same in this output, such as a version, may differ in the next.
    for role in (_MAIN_DETAIL, _DETAIL):
        if len(row.fields) < _USUAL:
            row.fill(role, filter(_is_readable, brief))

    spare = [each for each in varying if each.distance == 0 and each.column.length <= _LONGEST_SPARE]
    for each in filter(_is_readable, spare):
        if len(row.fields) < _USUAL and row.free([each]):
            row.fields.append(each)


def _is_readable(candidate: Candidate) -> bool:
    """A second hash or a second time adds nothing to a row."""
    return candidate.column.shape not in (Shape.OPAQUE, Shape.TIME)
