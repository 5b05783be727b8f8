"""Writes YAML that has tags, which ryaml's emitter cannot."""

from typing import Any

import yaml

from axibench.model import engines
from axibench.model.tags import Tag, TaggedKey

CORE_PREFIX = "tag:yaml.org,2002:"  # what `!!` stands for
_IMPLIED_IN_1_1 = (CORE_PREFIX + "timestamp", CORE_PREFIX + "value")
_NO_TAG_OF_ANY_NODE = "?"


def short_name(tag: str) -> str:
    """A tag as it is written in a document, from the name that the parser gives it."""
    if tag.startswith(CORE_PREFIX):
        return "!!" + tag.removeprefix(CORE_PREFIX)
    return tag if tag.startswith("!") else f"!<{tag}>"


def _full_name(tag: str) -> str:
    if tag.startswith("!!"):
        return CORE_PREFIX + tag.removeprefix("!!")
    return tag.removeprefix("!<").removesuffix(">") if tag.startswith("!<") else tag


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        """The tag that can be left out. YAML 1.1 would leave it off a date, which our reader then takes for text."""
        tag = super().resolve(kind, value, implicit)
        return _NO_TAG_OF_ANY_NODE if tag in _IMPLIED_IN_1_1 else tag

    def represent_object(self, members: dict[str, Any]) -> yaml.Node:
        key = next(iter(members), None)
        if len(members) > 1 or type(key) is not Tag:
            return self.represent_dict(members)
        node = self.represent_data(members[key])
        node.tag = _full_name(str(key))
        return node

    def represent_tagged_key(self, key: TaggedKey) -> yaml.Node:
        tag, _, text = key.partition(" ")
        return self.represent_scalar(_full_name(tag), text)


_Dumper.add_representer(dict, _Dumper.represent_object)
_Dumper.add_representer(TaggedKey, _Dumper.represent_tagged_key)
_Dumper.add_representer(Tag, lambda dumper, tag: dumper.represent_str(str(tag)))  # a cut put other keys beside it


def dump(value: Any, width: int) -> str:
    engines.ran("pyyaml")
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=width)
