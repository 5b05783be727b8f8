"""The help pages, which are alike in every CLI."""

from .commands import DESCRIPTION, NOUNS, Command, Parameter, verbs_of


def signature(command: Command) -> str:
    return " ".join(["tracker", command.noun, command.verb, *(f"<{each.name}>" for each in command.required)])


def root() -> str:
    examples = ["tracker task list --state open", "tracker task view 7"]
    return _page("tracker <command> <subcommand> [flags]", DESCRIPTION, {"commands": NOUNS}, examples)


def group(noun: str) -> str:
    verbs = verbs_of(noun)
    sections = {"commands": {verb: command.summary for verb, command in verbs.items()}}
    examples = [f"tracker {noun} list", f"tracker {noun} list --help"]
    return _page(f"tracker {noun} <command> [flags]", NOUNS[noun], sections, examples)


def leaf(command: Command, flags: tuple[Parameter, ...]) -> str:
    sections = {
        "arguments": {f"<{each.name}>": each.summary for each in command.required},
        "flags": {_flag(each, _placeholder(each)): each.summary for each in flags} | {"--help": "Show this page"},
    }
    plain = " ".join(["tracker", command.noun, command.verb, *(each.example for each in command.required)])
    examples = [plain, *(f"{plain} {_flag(each, each.example)}" for each in flags[:2])]
    return _page(f"{signature(command)} [flags]", command.summary, sections, examples)


def _placeholder(parameter: Parameter) -> str:
    return f"<{'|'.join(parameter.choices) or parameter.name}>"


def _flag(parameter: Parameter, value: str) -> str:
    return f"--{parameter.name}" if parameter.kind is bool else f"--{parameter.name} {value}"


def _page(usage: str, summary: str, sections: dict[str, dict[str, str]], examples: list[str]) -> str:
    lines = [f"usage: {usage}", "", summary]
    for heading, entries in sections.items():
        if entries:
            lines += ["", f"{heading}:", *(f"  {name}  {text}" for name, text in entries.items())]
    return "\n".join([*lines, "", "examples:", *(f"  {example}" for example in examples)])
