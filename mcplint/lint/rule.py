"""What a rule is, and what it is given."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from mcplint.config.by_path import Policies
from mcplint.config.settings import Config
from mcplint.config.suppressions import Suppression
from mcplint.files.system import FileSystem
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Severity
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.templates import Reference

if TYPE_CHECKING:  # only a project with a lock pays for this import
    from mcplint.lock.file import LockedFiles

_EXAMPLE = r"(?s)```(?P<language>\w+) (?P<verdict>bad|good) (?P<file>\S+)\n(?P<text>.*?)```"

Topic = Literal["files", "starting", "tools", "secrets", "reach", "packages", "approval"]
HEADINGS: dict[Topic, str] = {
    "files": "Whether a file is read as it was meant",
    "starting": "Whether a server starts",
    "tools": "What the agent may do",
    "secrets": "Secrets",
    "reach": "What a server can reach",
    "packages": "Packages",
    "approval": "The policy, the lock and suppressions",
}


class Context(NamedTuple):
    """All that a rule may consult, beside the thing that it checks."""

    config: Config
    files: FileSystem
    rule_ids: Collection[str]
    missing_inputs: Sequence[Reference] = ()
    """References without a value that the coming render or run needs."""
    policies: Policies = Policies()
    """Those of the document that is being checked, after `[[overrides]]` and `enforce`."""
    lock: "LockedFiles | None" = None


class Example(NamedTuple):
    language: str
    verdict: str
    """`bad` or `good`."""
    file: str
    text: str


class Rule(NamedTuple):
    """A rule has one or more checks. It knows nothing of configured severity or suppression."""

    id: str
    topic: Topic
    """Where it stands in a list of the rules."""
    severity: Severity
    manual: str
    """Its module's docstring: a summary line, why it matters, how to mend it, and examples."""
    stops_a_launch: bool = False
    """Its errors stop `render` and `run`, whatever is configured."""
    cannot_be_waived: bool = False
    """No option, setting, suppression or baseline waives its findings, or lowers them."""
    applies_to: Callable[[Client], bool] | None = None
    check_server: Callable[[Server, Context], Iterable[Fault]] | None = None
    holds_for_hooks: bool = False
    """`check_server` is also given each hook and helper, as a server that runs its command."""
    check_session: Callable[[Session, Context], Iterable[Fault]] | None = None
    check_document: Callable[[Document, Context], Iterable[Fault]] | None = None
    check_together: Callable[[Sequence[Document], Context], Iterable[Fault]] | None = None
    """Called once, with every document of the run."""
    check_suppression: Callable[[Suppression, Context], Iterable[Fault]] | None = None
    """Called for each suppression that matched nothing."""

    @property
    def summary(self) -> str:
        return self.manual.strip().partition("\n")[0]

    def examples(self) -> list[Example]:
        return [Example(*match.groups()) for match in re.finditer(_EXAMPLE, self.manual)]

    def manual_as_markdown(self) -> str:
        return self._manual_with(_markdown_example)

    def manual_as_text(self) -> str:
        return self._manual_with(_text_example)

    def _manual_with(self, show: Callable[[Example], str]) -> str:
        return re.sub(_EXAMPLE, lambda match: show(Example(*match.groups())), self.manual.strip())


def _markdown_example(example: Example) -> str:
    heading = f"{example.verdict.title()}, in `{example.file}`:"
    return f"{heading}\n\n```{example.language}\n{example.text}```"


def _text_example(example: Example) -> str:
    from textwrap import indent

    heading = f"{example.verdict.title()}, in {example.file}:"
    return f"{heading}\n\n{indent(example.text, '    ').rstrip()}"
