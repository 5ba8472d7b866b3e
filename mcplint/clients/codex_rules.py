"""Codex's `.rules` are Starlark, which Python's parser reads. Nothing in them is run."""

import ast
import shlex
from itertools import islice, product

from mcplint.base.digests import digest_of_file
from mcplint.formats.draft import Draft
from mcplint.formats.settings_file import Settings
from mcplint.formats.shapes import list_setting, scalar_at, text_setting
from mcplint.syntax.tree import Node

_KEYWORDS = {"pattern", "decision", "justification", "match", "not_match"}
_MOST_PREFIXES = 1000


def rules_in(draft: Draft) -> Settings:
    """The prefixes by their decision. A file with more than plain rules is known by its digest."""
    source = draft.source
    prefixes: dict[str, list[Node]] = {"allow": [], "prompt": [], "forbidden": []}
    try:
        for statement in ast.parse(source.text).body:
            decision, words = _rule(statement)
            place = source.line(statement.lineno)
            prefixes[decision] += [scalar_at(place, shlex.join(each)) for each in words]
    except (SyntaxError, ValueError, TypeError, LookupError, RecursionError, MemoryError):
        return text_setting(source.character(0), "program", digest_of_file(source.text))
    lists = [list_setting(decision, nodes) for decision, nodes in prefixes.items()]
    return {name: entry for each in lists for name, entry in each.items()}


def _rule(statement: ast.stmt) -> tuple[str, list[tuple[str, ...]]]:
    """Raises for anything but a `prefix_rule` of plain values, whose own examples hold."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call) or ast.unparse(call.func) != "prefix_rule" or call.args:
        raise ValueError
    given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    choices = [[word] if isinstance(word, str) else word for word in given["pattern"]]
    prefixes = list(islice(product(*choices), _MOST_PREFIXES))

    def matches(example: str | list[str]) -> bool:
        words = shlex.split(example) if isinstance(example, str) else example
        return tuple(words[: len(choices)]) in prefixes

    holds = all(map(matches, given.get("match", ()))) and not any(
        map(matches, given.get("not_match", ()))
    )
    is_plain = isinstance(given["pattern"], list) and choices and given.keys() <= _KEYWORDS
    if not (holds and is_plain and len(prefixes) < _MOST_PREFIXES):
        raise ValueError
    return given.get("decision", "allow"), prefixes
