"""Command surfaces: one in the shape of tmux, and one of any size."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from axibench.generators.dice import Dice
from axibench.model.surface import CLI, Command, Path, Surface


class Verb(NamedTuple):
    summary: str  # {} is the resource
    args: str
    flags: str


_VERBS = {
    "list": Verb("List every {}, one a line", "", "--filter --format"),
    "new": Verb("Create a {} and print its id", "[name]", "--detached --dir"),
    "show": Verb("Show one {} in full", "<target>", "--format"),
    "kill": Verb("Destroy a {} for good", "<target>", "--all"),
    "rename": Verb("Give a {} a new name", "<target> <name>", ""),
    "select": Verb("Make a {} current", "<target>", "--last"),
    "move": Verb("Move a {} elsewhere", "<source> <target>", "--before"),
    "swap": Verb("Swap with another {}", "<source> <target>", "--keep"),
    "resize": Verb("Change a {}'s size", "<target>", "--width --height"),
    "capture": Verb("Print a {}'s contents", "<target>", "--start --end"),
    "set": Verb("Set the value of a {}", "<name> <value>", "--global"),
    "unset": Verb("Remove a {}", "<name>", "--global"),
    "attach": Verb("Attach to a {}", "<target>", "--read-only"),
    "detach": Verb("Detach a {}", "[target]", "--all"),
    "lock": Verb("Lock a {} until unlocked", "[target]", ""),
    "save": Verb("Write a {} to a file", "<path>", "--append"),
    "load": Verb("Read a {} from a file", "<path>", "--name"),
}
_TMUX = {
    "session": "list new show kill rename attach detach lock",
    "window": "list new show kill rename select move swap resize",
    "pane": "list new show kill rename select move swap resize capture",
    "client": "list show select detach lock",
    "buffer": "list show set kill save load",
    "option": "list show set unset",
    "hook": "list show set unset",
    "key": "list show set unset",
    "layout": "list show select save load",
    "variable": "list show set unset",
    "server": "show kill lock",
    "prompt": "list new show kill",
}
_NOUNS = "bucket queue topic job route policy token volume image backup alert domain cluster role report stream".split()
_KINDS = ["", *"shared- remote- daily- team- audit- cache- edge-".split()]
MOST_VERBS = len(_VERBS)


def tmux() -> Surface:
    """The study's shape: 12 resources with 66 commands."""
    return _surface("mux", "Manage terminal sessions", {(noun,): verbs.split() for noun, verbs in _TMUX.items()})


def generate(resources: int, verbs: int, levels: int, seed: int) -> Surface:
    """With one level the commands are flat, as `list-job`. Each level past two puts two groups under each group."""
    dice = Dice("surface", seed)
    nouns = [kind + noun for kind in _KINDS for noun in dice.shuffled(_NOUNS)]
    nouns = _numbered(nouns, resources)
    groups = [(noun, *inner) for noun in nouns for inner in product(("rule", "member"), repeat=max(levels - 2, 0))]
    verbs_of = {group: dice.shuffled(list(_VERBS))[:verbs] for group in groups}
    return _surface("tool", "Manage resources", verbs_of, flat=levels == 1)


def _numbered(nouns: Sequence[str], count: int) -> list[str]:
    """This many names. When the nouns run out they come round again, as `job2`."""
    names = []
    for index in range(count):
        lap, place = divmod(index, len(nouns))
        names.append(f"{nouns[place]}{lap + 1}" if lap else nouns[place])
    return names


def _surface(name: str, summary: str, groups: dict[Path, list[str]], flat: bool = False) -> Surface:
    commands: dict[Path, Command] = {(): Command((), summary)}
    for group, words in groups.items():
        if not flat:
            for depth, noun in enumerate(group, start=1):
                commands.setdefault(group[:depth], Command(group[:depth], f"Manage each {noun}"))
        for word in words:
            verb = _VERBS[word]
            path = (f"{word}-{group[0]}",) if flat else (*group, word)
            args, flags = tuple(verb.args.split()), tuple(verb.flags.split())
            commands[path] = Command(path, verb.summary.format(group[-1]), args, flags, exits="0|1|2")
    children = Surface(name, CLI, tuple(commands.values())).children()
    with_pages = [
        each._replace(page="\n".join(_page(name, each, children[each.path])) + "\n") for each in commands.values()
    ]
    return Surface(name, CLI, tuple(with_pages))


def _page(name: str, command: Command, children: Sequence[Command]) -> Iterator[str]:
    yield command.summary + "."
    yield f"\nUsage:\n  {' '.join([name, *command.path, *(['<command>'] if children else command.args)])} [flags]"
    if children:
        yield "\nCommands:"
        yield from (f"  {' '.join([child.path[-1], *child.args]):24}  {child.summary}" for child in children)
    yield "\nFlags:"
    yield from (f"      {flag:12}  Sets {flag[2:].replace('-', ' ')}" for flag in command.flags)
    yield "  -h, --help        Show this page"
    if children:
        yield f"\nRun `{' '.join([name, *command.path])} <command> --help` for a command's flags."
