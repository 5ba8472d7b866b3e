"""Reads the permissions of Cursor's CLI. Its servers are those of `.cursor/mcp.json`."""

import re

from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.permissions import Effect, ToolRule
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar, entries_of, scalars_of

_MCP_RULE = r"Mcp\((?P<server>[^:,()]+):(?P<tool>[^:,()]+)\)"
_MEANT_FOR_A_SERVER = r"(?i)\s*mcp[(_:]"


def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    draft = Draft(workspace, format, path)
    draft.project_folder = project_folder(format, path)
    root = draft.source.root
    if root is None:
        return draft.finish(inputs)
    draft.include(draft.source, format)
    lists = root.get("permissions")
    rules = [
        rule
        for effect in (Effect.ALLOW, Effect.DENY)
        for entry in scalars_of(lists.get(effect.value) if lists else None)
        if (rule := _rule(draft, effect, entry))
    ]
    top = entries_of(root)
    session = Session(
        name=format.client.name,
        path=path,
        client=format.client,
        servers={},
        tool_rules=rules,
        settings={key: top[key] for key in format.grant_settings if key in top},
        complete=False,
    )
    draft.sessions.append(session)
    return draft.finish(inputs)


def _rule(draft: Draft, effect: Effect, entry: Scalar) -> ToolRule | None:
    if match := re.fullmatch(_MCP_RULE, entry.text):
        return ToolRule(effect, match["server"].strip(), match["tool"].strip(), entry)
    if re.match(_MEANT_FOR_A_SERVER, entry.text):
        message = f"{draft.format.client.name} is not known to read a rule of this form"
        help = "write `Mcp(SERVER:TOOL)`, with `*` for any server or tool"
        draft.ignored_settings.append(Fault(entry.span, message, help))
        if effect is Effect.DENY:
            return None
    return ToolRule(effect, None, entry.text, entry)
