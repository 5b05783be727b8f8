"""The shapes that a CLI prints. Rows are drawn in turn, so a shorter list is the start of a longer one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from axibench.generators.dice import Dice
from axibench.generators.domains import DOMAINS, LOGINS, Domain, Record
from axibench.generators.prose import LANGUAGES, Writer
from axibench.model.errors import UsageError, unknown
from axibench.model.payload import MAX_BYTES, Payload, too_large

TEXT_LENGTH = 185  # characters of prose, unless the user asks for another length


class Kit(NamedTuple):
    domain: Domain
    dice: Dice
    writer: Writer

    def row(self, number: int) -> Record:
        return self.domain.row(self.dice, self.writer, number)

    def detail(self, number: int) -> Record:
        return self.row(number) | self.domain.summary(self.dice, self.writer)


class Dataset(NamedTuple):
    holds: str
    make: Callable[[Kit, int], Record]  # one row, or the whole payload where there are no rows
    rows: int | None = None  # by default
    row_bytes: int = 0  # roughly, without prose
    has_prose: bool = False  # in each row


def _wide_row(kit: Kit, number: int) -> Record:
    dice, login = kit.dice, kit.dice.pick(LOGINS)
    url = f"https://api.example.com/v2/{kit.domain.noun}s/{number}"
    return {
        **kit.detail(number),
        **kit.domain.extras(dice, kit.writer),
        "uuid": "-".join(map(dice.code, (8, 4, 4, 4, 12))),
        "kind": kit.domain.noun,
        "api_version": "v2",
        "url": url,
        "html_url": url.replace("api.", "").replace("/v2", ""),
        **{f"{part}_url": f"{url}/{part}" for part in ("events", "logs", "permissions")},
        "owner_id": 1000 + LOGINS.index(login),
        "owner_login": login,
        "owner_url": f"https://api.example.com/v2/users/{login}",
        "owner_avatar_url": f"https://avatars.example.com/u/{1000 + LOGINS.index(login)}?v=4",
        "project_id": 7,
        "project_name": "storefront",
        "visibility": "private",
        "archived": False,
        "revision": dice.between(1, 40),
        "etag": dice.code(16),
        "external_id": None,
        "parent_id": None,
        "notes": "",
        "created_at": dice.time(90, 30),
        "updated_at": dice.time(30),
        "synced_at": dice.time(1),
        "deleted_at": None,
    }


def _ragged_row(kit: Kit, number: int) -> Record:
    row, extras = kit.row(number), kit.domain.extras(kit.dice, kit.writer)
    return row | {name: value for name, value in extras.items() if value is not None and kit.dice.chance(0.3)}


def _empty(kit: Kit, _: int) -> Record:
    plural = kit.domain.noun + "s"
    return {"count": 0, plural: [], "help": f"No {plural} match. Run `{plural} list --all` to see every one"}


DATASETS = {
    "list": Dataset("rows of four short fields", Kit.row, 15, 64),
    "wide-list": Dataset("rows of 40 fields, as a raw API returns them", _wide_row, 15, 1100, has_prose=True),
    "detail": Dataset(
        "one object with a prose body", lambda kit, _: {kit.domain.noun: kit.detail(kit.dice.between(1, 99))}
    ),
    "error": Dataset("an error and its fix", lambda kit, _: dict(kit.domain.error)),
    "empty": Dataset("a list with nothing in it", _empty),
    "nested": Dataset(
        "rows that hold objects and lists",
        lambda kit, n: kit.row(n) | kit.domain.children(kit.dice, kit.writer),
        15,
        350,
    ),
    "ragged": Dataset("rows whose fields differ", _ragged_row, 15, 100),
}


def kit_for(stream: str, seed: int, domain: str | None, language: str | None, text_length: int | None) -> Kit:
    domain, language = domain or "tasks", language or "en"
    if domain not in DOMAINS:
        raise unknown("domain", domain, DOMAINS)
    if language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    dice = Dice(stream, domain, seed)
    return Kit(DOMAINS[domain], dice, Writer(dice, language, text_length or TEXT_LENGTH))


def generate(
    name: str,
    rows: int | None = None,
    seed: int = 0,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
) -> Payload:
    if name not in DATASETS:
        raise unknown("payload dataset", name, DATASETS)
    dataset, kit = DATASETS[name], kit_for(name, seed, domain, language, text_length)
    value: Any
    if dataset.rows is None:
        if rows is not None:
            with_rows = ", ".join(key for key, each in DATASETS.items() if each.rows)
            raise UsageError(f"the dataset {name} has no rows", f"Leave out --rows, or choose from: {with_rows}")
        value = dataset.make(kit, 1)
    else:
        rows = rows or dataset.rows
        prose_bytes = (text_length or TEXT_LENGTH) if dataset.has_prose else 0
        if rows * (dataset.row_bytes + prose_bytes) > MAX_BYTES:
            raise too_large(f" at {rows:,} rows")
        value = {f"{kit.domain.noun}s": [dataset.make(kit, number) for number in range(1, rows + 1)]}
    return Payload(name, value, rows=rows, seed=seed)
