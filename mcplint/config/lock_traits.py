"""The plain fields of a session or a document. A lock holds each that is not shown to be no grant.

So a text, a number or a switch that a new format adds to either is locked with no code of its own.
"""

from collections.abc import Set
from dataclasses import fields
from inspect import formatannotation
from typing import Any

from mcplint.model.document import Document
from mcplint.model.session import Session

_PLAIN_TYPES = {"str": str, "str | None": str, "bool": bool, "int": int}


class Traits:
    def __init__(self, model: type[Session | Document], left_out: Set[str]) -> None:
        self.shape: dict[str, type] = {}
        """As `lock_shape` takes it."""
        self._defaults: dict[str, object] = {}
        for field in fields(model):
            spelt = field.type if isinstance(field.type, str) else formatannotation(field.type)
            if spelt in _PLAIN_TYPES and field.name not in left_out:
                self.shape[f"{field.name}?"] = _PLAIN_TYPES[spelt]
                self._defaults[field.name] = field.default

    def of(self, model: Session | Document) -> dict[str, Any]:
        """Those that do not have their usual value."""
        values = {name: getattr(model, name) for name in sorted(self._defaults)}
        return {name: value for name, value in values.items() if value != self._defaults[name]}


_NO_GRANT = {"complete", "model", "default_model", "max_turns", "may_be_another_tools"}
_LOCKED_ELSEWHERE = {"name", "path", "kind", "directory"}

SESSION_TRAITS = Traits(Session, _NO_GRANT | _LOCKED_ELSEWHERE)
DOCUMENT_TRAITS = Traits(Document, _NO_GRANT | _LOCKED_ELSEWHERE)
