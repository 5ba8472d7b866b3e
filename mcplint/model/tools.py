"""The tools that a server offers, as it sent them.

All of it is a stranger's text, and any field may be missing or of the wrong type.
"""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ToolDefinition:
    """Or that of a prompt."""

    name: str
    sent: Mapping[str, Any]  # The whole JSON object, with its name.


@dataclass(frozen=True)
class Offer:
    """What one server tells a client."""

    tools: tuple[ToolDefinition, ...]  # A name may come twice.
    instructions: str | None = None
    prompts: tuple[ToolDefinition, ...] = ()

    def with_texts(self, change: Callable[[str], str]) -> "Offer":
        """With every text changed, keys too. Tools and keys are sorted, and lists stay in order."""

        def changed(definitions: tuple[ToolDefinition, ...]) -> tuple[ToolDefinition, ...]:
            new = (
                ToolDefinition(change(each.name), _changed(each.sent, change))
                for each in definitions
            )
            return tuple(sorted(new, key=lambda each: each.name))

        instructions = self.instructions and change(self.instructions)
        return Offer(changed(self.tools), instructions, changed(self.prompts))

    def names_only(self) -> "Offer":
        def named(definitions: tuple[ToolDefinition, ...]) -> tuple[ToolDefinition, ...]:
            return tuple(ToolDefinition(each.name, {"name": each.name}) for each in definitions)

        return Offer(named(self.tools), prompts=named(self.prompts))


def _changed(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, Mapping):
        entries = {change(key): _changed(value, change) for key, value in data.items()}
        return dict(sorted(entries.items()))
    if isinstance(data, list):
        return [_changed(item, change) for item in data]
    if isinstance(data, float) and not math.isfinite(data):  # `1e999`. JSON has no word for it.
        return math.copysign(sys.float_info.max, data)
    return change(data) if isinstance(data, str) else data
