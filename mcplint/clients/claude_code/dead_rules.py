"""Says why a rule of Claude Code's does nothing. Each kind was tried on 2.1.358."""

import re

from mcplint.base.words import quote
from mcplint.clients.claude_code.rules import calls_of, parts_of
from mcplint.model.calls import BASH, EDIT, FETCH, READ
from mcplint.model.client import Dead
from mcplint.model.grants import Grant
from mcplint.values.arguments import names

TOOLS = names(
    """Agent AskUserQuestion Bash BashOutput Cd Config CronCreate CronDelete CronList Edit
    EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillBash KillShell LS LSP
    ListAgents ListMcpResourcesTool MCPSearch Monitor MultiEdit NotebookEdit NotebookRead PowerShell
    PushNotification REPL Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup
    SendMessage Skill SlashCommand StructuredOutput Task TaskCreate TaskGet TaskList TaskOutput
    TaskStop TaskUpdate TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebFetch WebSearch
    Workflow Write"""
)
"""With those of older versions."""

_PATH_BELONGS_TO = {"Write": EDIT, "MultiEdit": EDIT, "NotebookEdit": EDIT, "Glob": READ}
_WELL_FORMED = r"(?s)[\w*-]+(?:\(.+\))?"
# A colon is a part of many a script's name, and of addresses.
_HAS_OWN_COLONS = (
    r"\b(?:run|run-script|task|yarn|pnpm|rake|rails|artisan|console|composer|nx|mvn|gradlew?|make)\b"
    r"|localhost:|127\.0\.0\.1:|://"
)
_OF_THE_MACHINE = r"/(?:etc|home|Users|root|var|usr|proc|mnt|srv|opt|sys|Volumes)/"


def why_dead(rule: Grant) -> Dead | None:
    text = rule.scope
    if text != rule.node.text or text.startswith("mcp__"):
        return None
    if not re.fullmatch(_WELL_FORMED, text):
        return _malformed(text)
    tool, limit = parts_of(text)
    if limit and not calls_of(text, rule.effect):
        return _with_a_limit_that_it_lacks(tool, limit)
    if tool == BASH and limit:
        return _of_a_command(limit)
    if tool in (READ, EDIT) and limit:
        return _of_a_path(tool, limit)
    return None


def _write(meant: str, why: str) -> Dead:
    return Dead(f"{why}: write {quote(meant)}", meant)


def _malformed(text: str) -> Dead | None:
    mended = re.sub(r"^(\w+) +\(", r"\1(", text.strip()).removesuffix("()")
    tool, opening, rest = mended.partition("(")
    if re.fullmatch(_WELL_FORMED, mended):
        return _write(mended, "a rule has no spaces around its tool, and no empty parentheses")
    if tool in TOOLS and opening and ")" not in rest:
        return _write(f"{mended})", "its parenthesis is never closed")
    if tool in TOOLS and opening:
        return Dead("nothing may follow the last `)`: move it inside, or into a rule of its own")
    if " " in mended and not opening and "," not in mended:
        return Dead(f"a command needs its tool around it, as in {quote(f'Bash({mended} *)')}")
    return Dead("write a tool's name, as in `Bash(git push *)` or `Read(.env)`")


def _with_a_limit_that_it_lacks(tool: str, limit: str) -> Dead | None:
    if tool in _PATH_BELONGS_TO:
        right = _PATH_BELONGS_TO[tool]
        return _write(f"{right}({limit})", f"only `{right}` takes a path, and it covers `{tool}`")
    if tool == FETCH:
        host = re.sub(r"^\w+://", "", limit).partition("/")[0]
        return Dead(f"it takes only a domain: write {quote(f'WebFetch(domain:{host})')}")
    return None


def _of_a_command(limit: str) -> Dead | None:
    """Before a final `:*` stand whole words, taken literally. Anywhere else a colon is itself."""
    prefix, is_a_prefix = limit.removesuffix(":*"), limit.endswith(":*")
    if ":*" in prefix and not re.search(_HAS_OWN_COLONS, prefix.partition(":*")[0] + ":"):
        as_a_glob = limit.replace(":*", " *").replace("* *", "*")
        help = f"`:*` works only at the end: write {quote(f'Bash({as_a_glob})')}"
        return Dead("give each command a rule of its own" if ":*," in limit else help)
    if not is_a_prefix:
        return None
    is_a_wildcard = re.search(r"^\S*\*| \* ", prefix)  # unlike the shell's own, as in `rm *`
    if is_a_wildcard:
        return Dead(f"before `:*`, a `*` is only a star: write {quote(f'Bash({prefix} *)')}")
    ends_inside_a_word = re.search(r"= *$| $|://\S*/$|^\S+/$", prefix)
    if ends_inside_a_word:
        return _write(f"Bash({prefix}*)", "`:*` comes only after a whole word")
    return None


def _of_a_path(tool: str, limit: str) -> Dead | None:
    if home := re.match(r"\$(?:HOME|\{HOME\})/", limit):
        return _write(f"{tool}(~/{limit[home.end() :]})", "no variable is filled in")
    if re.match(_OF_THE_MACHINE, limit):
        help = (
            f"one `/` starts at the project: for the whole disk, write {quote(f'{tool}(/{limit})')}"
        )
        return Dead(help, severity="warning")
    return None
