"""`${{ }}`: a value that is not known until the job runs.

What a shell would expand is rewritten in the same form, so the rules have only one to know.
"""

import re
from collections.abc import Mapping

from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Scalar

# Once `filled` or `unknown` has made it, an expression holds no brace.
EXPRESSION = r"\$\{\{[^{}]*\}\}"
# ${{ format('{0}', a) }}, or GitLab's $[[ inputs.a ]]
_AS_WRITTEN = (
    r"\$\{\{(?P<github>(?:'[^']{0,2000}'|[^'}]|\}(?!\})){0,2000}+)\}\}"
    r"|\$\[\[(?P<gitlab>[^\]]{0,200})\]\]"
)
# These would end the expression, or a JSON string around it.
_MADE_INERT = str.maketrans('{}"\\', "()'/")
_MAX_GROWTH = 200_000
"""Values that are filled from one another could double at each step."""

Known = Mapping[str, Excerpt]
"""Values by the lower-case name that an expression has for them, such as `inputs.tools`."""


def unknown(description: str) -> str:
    return "${{ " + " ".join(description.split()).translate(_MADE_INERT) + " }}"


def filled(excerpt: Excerpt, known: Known) -> Excerpt:
    """With each value that is known in place of its expression."""
    growth = 0

    def value_of(match: re.Match[str]) -> Excerpt | str | None:
        nonlocal growth
        body = match["github"] or match["gitlab"] or ""
        value = known.get(body.strip().lower())
        if value is not None and growth + len(value.text) <= _MAX_GROWTH:
            growth += len(value.text)
            return value
        return None if unknown(body) == match[0] else unknown(body)

    return excerpt.replace(_AS_WRITTEN, value_of)


def expressions_in(text: str) -> list[str]:
    return re.findall(EXPRESSION, text)


def is_unknown(text: str) -> bool:
    """Whether nothing of it is known."""
    return "${{" in text and not re.sub(EXPRESSION, "", text).strip()


def without_expressions(text: str) -> str:
    """A text of the same length, in which each expression reads as a part of a word."""
    return re.sub(EXPRESSION, lambda match: "_" * len(match[0]), text)


def split(excerpt: Excerpt, pattern: str) -> list[Excerpt]:
    """The pattern's matches. None of them starts or ends inside an expression."""
    matches = re.finditer(pattern, without_expressions(excerpt.text))
    return [excerpt.part(*match.span()) for match in matches]


def condition(node: Scalar) -> str:
    """An `if` means the same with `${{ }}` around it and without."""
    text = " ".join(node.text.split())
    is_wrapped = text.startswith("${{") and text.endswith("}}") and text.count("${{") == 1
    return text[3:-2].strip() if is_wrapped else text
