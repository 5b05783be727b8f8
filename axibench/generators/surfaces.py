"""Command surfaces: one in the shape of tmux, and one of any size."""

from collections.abc import Iterator, Sequence
from itertools import product

from axibench.generators.dice import Dice
from axibench.model.surface import CLI, Command, Path, Surface

# verb -> summary, arguments, flags. {} is the resource.
_VERBS = {
    "list": ("List every {}, one a line", "", "--filter --format"),
    "new": ("Create a {} and print its id", "[name]", "--detached --dir"),
    "show": ("Show one {} in full", "<target>", "--format"),
    "kill": ("Destroy a {} for good", "<target>", "--all"),
    "rename": ("Give a {} a new name", "<target> <name>", ""),
    "select": ("Make a {} current", "<target>", "--last"),
    "move": ("Move a {} elsewhere", "<source> <target>", "--before"),
    "swap": ("Swap with another {}", "<source> <target>", "--keep"),
    "resize": ("Change a {}'s size", "<target>", "--width --height"),
    "capture": ("Print a {}'s contents", "<target>", "--start --end"),
    "set": ("Set the value of a {}", "<name> <value>", "--global"),
    "unset": ("Remove a {}", "<name>", "--global"),
    "attach": ("Attach to a {}", "<target>", "--read-only"),
    "detach": ("Detach a {}", "[target]", "--all"),
    "lock": ("Lock a {} until unlocked", "[target]", ""),
    "save": ("Write a {} to a file", "<path>", "--append"),
    "load": ("Read a {} from a file", "<path>", "--name"),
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
    return _surface("mux", {(noun,): verbs.split() for noun, verbs in _TMUX.items()})


def generate(resources: int, verbs: int, levels: int, seed: int) -> Surface:
    """With one level the commands are flat, as `list-job`. Each level past two puts two groups under each group."""
    dice = Dice("surface", seed)
    nouns = [kind + noun for kind in _KINDS for noun in dice.shuffled(_NOUNS)]
    nouns = [
        nouns[at % len(nouns)] + (str(at // len(nouns) + 1) if at >= len(nouns) else "") for at in range(resources)
    ]
    groups = [(noun, *inner) for noun in nouns for inner in product(("rule", "member"), repeat=max(levels - 2, 0))]
    return _surface("tool", {group: dice.shuffled(list(_VERBS))[:verbs] for group in groups}, flat=levels == 1)


def _surface(name: str, groups: dict[Path, list[str]], flat: bool = False) -> Surface:
    summary = "Manage terminal sessions" if name == "mux" else "Manage resources"
    commands: dict[Path, Command] = {(): Command((), summary)}
    for group, verbs in groups.items():
        for depth in range(1, 0 if flat else len(group) + 1):
            commands.setdefault(group[:depth], Command(group[:depth], f"Manage each {group[depth - 1]}"))
        for verb in verbs:
            summary, args, flags = _VERBS[verb]
            path = (f"{verb}-{group[0]}",) if flat else (*group, verb)
            commands[path] = Command(
                path, summary.format(group[-1]), tuple(args.split()), tuple(flags.split()), exits="0|1|2"
            )
    children = Surface(name, CLI, tuple(commands.values())).children()
    return Surface(
        name,
        CLI,
        tuple(
            each._replace(page="\n".join(_page(name, each, children[each.path])) + "\n") for each in commands.values()
        ),
    )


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
