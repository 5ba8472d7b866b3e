"""How Claude Code takes a call apart before it looks at its rules. Measured on 2.1.358."""

import posixpath
import re
from collections.abc import Iterator
from itertools import dropwhile

from mcplint.base.paths import name_of
from mcplint.clients.claude_code.rules import (
    NEVER_BY_PREFIX,
    PROTECTED,
    SHELL_READ,
    SHELL_WRITE,
    WHOLE_LINE,
)
from mcplint.model.calls import BASH, EDIT, READ, WRITE, Call
from mcplint.model.decisions import (
    MAY_BE_READ_ONLY,
    NOT_FOLLOWED,
    READ_ONLY,
    Answer,
    Decision,
    Place,
    Rules,
    strictest,
)
from mcplint.values.arguments import names
from mcplint.values.shell import EXPANSIONS, Command, Script, parse

_PROTECTED = (
    r"(?:^|/)(?:\.(?:git|claude|vscode|idea|husky|devcontainer|cargo|yarn|mvn)/.*"
    r"|\.(?:mcp\.json|claude\.json|gitconfig|gitmodules|npmrc|envrc|ripgreprc|profile|zprofile)"
    r"|\.(?:bashrc|bash_profile|zshrc|pre-commit-config\.yaml))$"
)
_NEED_NO_APPROVAL = names("Agent Glob Grep TodoWrite ToolSearch")
_READ_FILES = names(
    """cat head tail wc grep egrep fgrep rg ls find stat file diff cmp comm du sort cut nl od tac
    rev paste column fold strings hexdump base64 sha256sum sha1sum md5sum tree jq fmt pr tsort"""
)
_READ_NOTHING = names(
    """pwd echo printf true false test tr basename dirname realpath readlink which type whoami id
    uname hostname date uptime nproc free ps sleep seq expr df man locale groups cal cd history tput
    lsof pgrep arch numfmt"""
)
_TAKE_A_PATTERN_FIRST = names("grep egrep fgrep rg jq sed")
_WRITE_FILES = names("touch mkdir rm rmdir mv cp tee")
_READ_ONLY_USES = (
    r"git (?:status|log|diff|show|rev-parse|ls-files|blame|describe|grep|stash list)(?: .*)?"
    r"|git (?:branch|tag|remote -v)|(?:python3?|node) (?:--version|-v)|sed -n \S+p(?: .*)?"
)
_MAY_BE_READ_ONLY = names("git gh docker sed uniq awk command node python python3 netstat ss ip fd")
_GIT_CHANGES = names("add checkout clean commit merge mv pull push rebase reset restore rm switch")
_WRITING_OPTION = r"--output.*|-o|-(?:exec|ok|delete|fprint|fls).*|--pre.*"
_HARMLESS_VARIABLES = names(
    """CI NODE_ENV TZ TERM COLUMNS NO_COLOR FORCE_COLOR GOOS GOARCH CGO_ENABLED RUST_LOG
    RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE"""
)
_PASS_RULES_ON = names("timeout time nice nohup stdbuf command xargs")
"""An allow rule for a command holds after one of these too."""
_HIDE_NOTHING = _PASS_RULES_ON | names("env exec setsid sudo doas ionice flock watch taskset")
"""So does an ask or a deny rule."""
_A_WRAPPERS_OWN = r"-.*|\w+=.*|\d+[smhd]?"
_NOT_PLAIN = names("subshell compound_statement brace_expression heredoc_redirect &")
_UNLISTED = Answer(Decision.UNLISTED)


def answer(rules: Rules, call: Call, place: Place) -> Answer:
    if call.tool == BASH:
        return _of_line(rules, call.argument.strip(), place)
    if call.tool in (READ, EDIT, WRITE):
        found = _of_file(rules, call.tool, call.argument, place)
    else:
        found = rules.answer(call)
    is_free = call.tool in _NEED_NO_APPROVAL or (
        call.tool == READ and place.is_inside(call.argument)
    )
    return READ_ONLY if is_free and found.decision is Decision.UNLISTED else found


def _of_file(rules: Rules, tool: str, path: str, place: Place) -> Answer:
    """Paths match in any letter case."""
    relative = posixpath.relpath(place.absolute(path), place.project)
    found = rules.answer(*(Call(tool, each.lower()) for each in [*place.spellings(path), relative]))
    is_guarded = tool in (EDIT, WRITE, SHELL_WRITE) and _is_protected(rules, path, place)
    return _PROTECTED_FILE if is_guarded and found.decision > Decision.ASKED else found


_PROTECTED_FILE = Answer(Decision.ASKED, note="it asks before it edits such a file")


def _is_protected(rules: Rules, path: str, place: Place) -> bool:
    shortest = min(place.spellings(path), key=len).lower()
    return (
        bool(re.search(_PROTECTED, shortest)) and rules.decide(Call(PROTECTED)) < Decision.ALLOWED
    )


def _of_line(rules: Rules, line: str, place: Place) -> Answer:
    script, as_a_whole = parse(line), rules.answer(Call(WHOLE_LINE, line))
    parts = list(_limits_on_the_whole(rules, line, script))
    is_any_command = rules.decide(Call(WHOLE_LINE)) is Decision.ALLOWED
    if not script.is_understood:
        return strictest([*parts, as_a_whole if is_any_command else NOT_FOLLOWED])

    is_plain = not script.has_substitution and not any(_is_intricate(script))
    for command in script.commands:
        own = _of_command(rules, command)
        is_settled = own.decision <= Decision.ASKED
        is_spelt_out = as_a_whole.decision is Decision.ALLOWED
        parts.append(own if is_settled or (is_plain and not is_spelt_out) else as_a_whole)
        for part in _of_its_files(rules, command, place):
            is_only_unlisted = part.decision is Decision.UNLISTED
            parts.append(as_a_whole if is_only_unlisted and is_any_command else part)
        if command.texts[:1] == ["cd"] and command.texts[1:]:
            place = place._replace(folder=place.absolute(command.texts[-1]))
    return strictest(parts or [READ_ONLY if is_plain else as_a_whole])


def _limits_on_the_whole(rules: Rules, line: str, script: Script) -> Iterator[Answer]:
    """A line with a pipe is matched as one command too. Any other must be a deny rule's text."""
    whole = Call(BASH, line)
    limit = rules.answer(whole)
    if limit.decision is Decision.DENIED and whole in limit.because[0].calls:
        yield limit
    if any(node.type == "pipeline" for node in script.nodes()):
        words = [word.end_byte for command in script.commands for word in command.words]
        limit = rules.answer(Call(BASH, script.between(0, max(words, default=0))))
        yield from [limit] if limit.decision <= Decision.ASKED else []


def _is_intricate(script: Script) -> Iterator[bool]:
    for node in script.nodes():
        has_braces = node.type == "concatenation" and re.search(r"\{.*,.*\}", script.written(node))
        yield node.type in _NOT_PLAIN or bool(has_braces)


def _of_command(rules: Rules, command: Command) -> Answer:
    words = command.texts
    every_way = [command.written, *_spellings(words, _HIDE_NOTHING)]
    every_way += [
        name_of(text.partition(" ")[0]) + "".join(text.partition(" ")[1:]) for text in every_way
    ]
    limit = rules.answer(*(Call(BASH, text) for text in every_way))
    if limit.decision <= Decision.ASKED:
        return limit
    if words and any(part.type in EXPANSIONS for part in command.words[0].children):
        return NOT_FOLLOWED

    is_as_usual = _HARMLESS_VARIABLES.issuperset(command.variables)
    ways = _spellings(words, _PASS_RULES_ON) if is_as_usual else []
    if any(re.fullmatch(NEVER_BY_PREFIX, text) for text in ways):
        return _UNLISTED
    allowed = rules.answer(*(Call(BASH, text) for text in [command.written, *ways]))
    if allowed.decision is Decision.ALLOWED or not ways:
        return allowed
    return _unless_read_only(ways[-1].split(" "))


def _spellings(words: list[str], wrappers: frozenset[str]) -> list[str]:
    """The command as it is, and without each wrapper before it."""
    found = [" ".join(words)]
    while words[1:] and words[0] in wrappers and words[1] != "-v":
        words = list(dropwhile(lambda word: re.fullmatch(_A_WRAPPERS_OWN, word), words[1:]))
        found += [" ".join(words)] if words else []
    return found


def _unless_read_only(words: list[str]) -> Answer:
    program, writes = words[0], any(re.fullmatch(_WRITING_OPTION, word) for word in words)
    if program == "git" and _GIT_CHANGES.intersection(words[1:2]):
        return _UNLISTED
    is_known = program in _READ_FILES | _READ_NOTHING or re.fullmatch(
        _READ_ONLY_USES, " ".join(words)
    )
    if not program or (is_known and not writes and not any("$" in word for word in words)):
        return READ_ONLY
    return MAY_BE_READ_ONLY if is_known or program in _MAY_BE_READ_ONLY else _UNLISTED


def _of_its_files(rules: Rules, command: Command, place: Place) -> Iterator[Answer]:
    """Only what stands in the way. A redirection needs a rule, and a named file only outside."""
    program, *arguments = _spellings(command.texts, _PASS_RULES_ON)[-1].split(" ")
    paths = [word for word in arguments if word and not word.startswith("-")]
    paths = paths[1:] if program in _TAKE_A_PATTERN_FIRST else paths
    edits = program in _WRITE_FILES or (program == "sed" and "-i" in arguments)
    written = (paths[-1:] if program == "cp" else paths) if edits else []
    read = paths if program in _READ_FILES or program in ("cp", "mv", "sed") else []
    for operator, target in command.redirects:
        path = command.script.unquoted(target)
        if operator == "<":
            read = [*read, path]
        elif ">" in operator and not operator.endswith(("&", "-")) and path != "/dev/null":
            yield _of_file(rules, SHELL_WRITE, path, place)
    for tool, path in [
        *((SHELL_READ, each) for each in read),
        *((SHELL_WRITE, each) for each in written),
    ]:
        found = _of_file(rules, tool, path, place)
        is_outside = found.decision is Decision.UNLISTED and not place.is_inside(path)
        if found.decision <= Decision.ASKED or is_outside:
            yield found
