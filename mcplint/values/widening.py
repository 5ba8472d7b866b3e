"""Signs, in an argument or a variable, that a change reaches further or runs other code.

A sign only turns `unknown` into `widens`, so one that is missing here cannot pass the strict gate.
"""

import re
from collections.abc import Sequence

from mcplint.syntax.tree import Scalar, Source
from mcplint.values.arguments import Assignment, Word
from mcplint.values.environment import loads_code, registries_set_by
from mcplint.values.urls import parse_url

_READ_ONLY = r"(?i)read[-_]?only|access[-_]mode=restricted|\Arestricted\Z"
_SWITCHED_OFF = r"(?i)(?:\A|=)(?:false|0|no|off|)\Z"
_LIFTS_A_LIMIT = (
    r"--(?:dangerously-[\w-]+|no-sandbox|allow-(?:all|write|run|net|env|ffi|unrestricted[\w-]*))"
    r"(?:=.*)?|(?:--access-mode=)?unrestricted"
)
_WHOLE_DISK_OR_HOME = (
    r"(?:--[\w-]+=)?(?:/|[A-Za-z]:[/\\]?|(?:~|\$\{?(?:env:)?(?:HOME|userHome)\}?)/?)"
)
_NOWHERE = Scalar(Source("", ""), "", "")
_URL = r"""(?<![\w+.-])[A-Za-z][\w+.-]{0,20}://[^\s"',;]+"""


def drops_read_only(before: Sequence[str], after: Sequence[str]) -> bool:
    return _has_read_only(before) and not _has_read_only(after)


def lifts_a_limit(before: Sequence[str], after: Sequence[str]) -> bool:
    return any(re.fullmatch(_LIFTS_A_LIMIT, word) for word in set(after).difference(before))


def opens_the_disk(before: Sequence[str], after: Sequence[str]) -> bool:
    return any(re.fullmatch(_WHOLE_DISK_OR_HOME, word) for word in set(after).difference(before))


def names_a_new_host(before: Sequence[str], after: Sequence[str]) -> bool:
    return bool(_hosts(after) - _hosts(before))


def loads_other_code(name: str, values: Sequence[str]) -> bool:
    """For a variable's new value."""
    assignment = Assignment(Word(name, _NOWHERE), Word(" ".join(values), _NOWHERE))
    return loads_code(assignment) or bool(registries_set_by(assignment))


def _has_read_only(words: Sequence[str]) -> bool:
    """Each word is a flag, or `NAME=value`. A flag's value may be the next word."""
    for word, following in zip(words, [*words[1:], "on"], strict=False):
        is_off = re.search(_SWITCHED_OFF, word) or following.lower() == "false"
        if re.search(_READ_ONLY, word) and not is_off:
            return True
    return False


def _hosts(texts: Sequence[str]) -> set[str]:
    urls = [url for text in texts if "://" in text for url in re.findall(_URL, text)]
    return {parse_url("https://" + url.partition("://")[2]).label for url in urls}
