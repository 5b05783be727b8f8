"""YAML tags in a value. They are keys, so that every cut keeps them and every format shows them."""


class Tag(str):
    """The only key of the object that stands for a tagged node: `!Ref Env` is `{Tag("!Ref"): "Env"}`."""

    __slots__ = ()


class TaggedKey(str):
    """A key with a tag of its own: the tag, a space, and the key."""

    __slots__ = ()


TAG_TYPES = frozenset({Tag, TaggedKey})
