"""What the scanners of tables share."""

from axibench.formats.base import Document
from axibench.formats.sheet import sheet_of
from axibench.model.fields import Field
from axibench.model.losses import Loss


def row_field(root: Field, document: Document) -> Field:
    """The field that each row of the document's table stands for."""
    if document.collection:
        return root.at(document.collection.at).element()
    return root.children[0] if Loss.WRAPPER_KEY in sheet_of(document).losses else root
