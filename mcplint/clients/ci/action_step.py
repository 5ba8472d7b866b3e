"""A step that uses an action, with its inputs."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mcplint.clients.ci.agent import Agent
from mcplint.clients.ci.expressions import split
from mcplint.model.document import NamedValue
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Scalar

_LISTS = (
    *("plugins", "plugin_marketplaces", "extensions", "additional_permissions"),
    *("allowed_bots", "allowed_non_write_users", "allow-users", "allow-bot-users"),
)
"""Inputs whose entries are parted by lines or commas, or stand in a JSON list."""
_ENTRY = r"""[^,\s"\[\]](?:[^,\n"\[\]]|\[bot\])*"""


class ActionStep(NamedTuple):
    uses: Scalar
    keys: Mapping[str, Scalar]
    """By their lower-case names, like `inputs`."""
    inputs: Mapping[str, Excerpt]

    @property
    def name(self) -> str:
        return self.uses.text.partition("@")[0].strip().lower().rstrip("/")

    @property
    def ref(self) -> str:
        return self.uses.text.partition("@")[2].strip()

    @property
    def repository(self) -> str:
        """Without its owner, so that a fork is read as the original is."""
        return self.name.partition("/")[2]

    def input(self, name: str) -> Excerpt:
        """Empty if it is not agent."""
        return self.inputs.get(name) or Excerpt.at(self.uses.span, "")


def compare_inputs(action: ActionStep, agent: Agent, but: Collection[str]) -> None:
    prompt = action.inputs.get("prompt") or action.inputs.get("direct_prompt")
    agent.action, agent.prompt = action.uses, prompt.node if prompt else None
    agent.compared.text("uses", value=f"{action.name}@{action.ref}", at=action.uses.span)
    for name, value in action.inputs.items():
        if name in but:
            continue
        place = action.keys[name].span
        agent.job.draft.named_values.append(NamedValue(name, value.node))
        if name in _LISTS:
            entries = [entry.text.strip() for entry in split(value, _ENTRY)]
            agent.compared.add("with", name, values=entries, at=place)
        elif re.search(r'[\n"]', value.text.strip()):  # JSON or `claude_env`, with any secrets
            agent.compared.code("commands", f"{name}: {value.text.strip()}", at=place)
        else:
            agent.compared.text("with", name, value=value.text.strip(), at=place)
