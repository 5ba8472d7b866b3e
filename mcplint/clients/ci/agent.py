"""What any agent in a job is given: JSON that is inline, in the repository, or written earlier."""

import re
from collections.abc import Iterable

from mcplint.base.paths import name_of
from mcplint.base.words import quote
from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import EXPRESSION, expressions_in, is_unknown
from mcplint.clients.ci.job import Job, Step, is_in_the_checkout, path_from
from mcplint.clients.ci.surroundings import Surroundings
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden, InCi, Unread
from mcplint.model.server import Server
from mcplint.model.violations import Violation
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Node, Scalar

NOT_YET_KNOWN = "this is not known until the job runs"

_STRING_OR_EXPRESSION = rf'"(?:[^"\\\n]|\\.)*+"?|{EXPRESSION}'
# "$(cat servers.json)", as `shell_words` rewrites it
_PRINTS_A_FILE = r"\$\{\{ shell \((?:cat |< ?)'?(?P<path>[\w./-]+)'?\) \}\}"
_HOW_TO_SHOW_IT = "keep it in a file of the repository, or write it out in the job"


def is_inline(value: Excerpt) -> bool:
    return value.text.lstrip().startswith("{")


class Agent:
    """Reads for one start of one agent, and remembers all that the result depends on."""

    def __init__(self, job: Job, step: Step, format: Format) -> None:
        self.job = job
        self.step = step
        self.format = format
        self.compared = Compared(step.compared)
        self.surroundings = Surroundings(job, step, self.compared)
        self.idle_grants: list[Fault] = []
        self._unread: list[Unread] = []

    def named(self, value: Excerpt, hides: Hidden) -> Node | None:
        """The value is JSON, or the path of a file that must be there."""
        if is_inline(value):
            return self.inline(value, hides)
        written = _path_in(value)
        path = path_from(self.step.folder, written)
        is_kept, made = self.job.in_the_repository(path), self.job.written.get(path)
        if is_kept and made and not made.is_certain:
            self.cannot_read(value, "the repository's file is replaced only on some runs", hides)
        if is_kept or made:
            return self.if_present(path, hides)

        self.surroundings.file_names.add(name_of(path))
        is_made_earlier = any(name_of(path) in earlier.text for earlier in self.job.earlier)
        if expressions_in(name_of(path)):
            self.cannot_read(value, NOT_YET_KNOWN, hides)
        elif is_made_earlier or not is_in_the_checkout(path):
            self.cannot_read(value, f"{quote(written)} exists only when the job runs", hides)
        elif not self.job.has_only_the_checkout:
            self.cannot_read(value, f"the repository has no file {quote(path)}", hides)
        else:
            message = f"the repository has no file {quote(path)}"
            fault = Fault(value.span, message, "correct the path, or add the file")
            self.job.draft.missing_files.append(fault)
            self._unread.append(Unread(fault, hides, is_a_missing_file=True))
            self.compared.add("unread", values=[path], at=value.span)
        return None

    def may_lack(self, value: Excerpt) -> bool:
        """Whether the agent may never get the JSON that `named` gives for the value."""
        return self.job.may_lack(path_from(self.step.folder, _path_in(value)))

    def if_present(self, path: str, hides: Hidden) -> Node | None:
        self.surroundings.file_names.add(name_of(path))
        draft, written = self.job.draft, self.job.written.get(path)
        kept = None if written and written.is_certain else self.job.in_the_repository(path)
        root = None
        if kept:
            source = draft.workspace.source(kept, self.format.syntax)
            draft.sources[source] = self.format.client
            root = source.root
        if written is None:
            return root
        if root:  # it counts whenever the job does not overwrite it
            self.compared.node("files", path, value=root, at=written.content.span)
        if written.replaces and not written.is_certain:
            self.cannot_read(written.replaces, "this text is replaced only on some runs", hides)
        self.surroundings.read_from[written.statement] = written.rest
        return self.inline(written.content, hides)

    def inline(self, text: Excerpt, hides: Hidden) -> Node | None:
        if is_unknown(text.text):
            self.cannot_read(text, NOT_YET_KNOWN, hides)
            return None
        as_json = text.replace(_STRING_OR_EXPRESSION, _quote_an_expression)
        source = self.job.parse(as_json, self.format.syntax)
        if source.failure and as_json is not text:
            self.cannot_read(text, "this is no JSON until the job fills it in", hides)
            return None
        if source.failure and '"' in text.span.text and '"' not in text.text:
            source.failure.message = "this JSON loses its double quotes before it is read"
            source.failure.help = "put all of it in single quotes"
        self.job.draft.sources[source] = self.format.client
        return source.root

    def servers_in(self, root: Node | None, is_checked_here: bool = True) -> dict[str, Server]:
        """A project's own file is checked by itself, and not for each agent that loads it."""
        if root is None:
            return {}
        draft = self.job.draft
        own = Draft(draft.workspace, self.format, root.source.path, root.source)
        client_file.read_tree(own, root)
        if is_checked_here or root.source.within:
            draft.misplaced += own.misplaced
            draft.unknown_keys += own.unknown_keys
            draft.ignored_settings += own.ignored_settings
            self.report(own.violations, Hidden.SERVERS)
            self.job.add_servers(own.servers)
        return dict(own.sessions[0].servers)

    def report(self, violations: Iterable[Violation], hides: Hidden) -> None:
        """An expression outside quotes may come to a value of any type."""
        for violation in violations:
            node = violation.node
            if not isinstance(node, Scalar) or not is_unknown(node.text):
                self.job.draft.violations.append(violation)
            elif violation.expected in ("object", "array"):
                self.cannot_read(Excerpt.at(node.span, node.text), NOT_YET_KNOWN, hides)

    def cannot_read(self, value: Excerpt, why: str, hides: Hidden) -> None:
        message = f"{why}, so its {hides.value} are not checked"
        self._unread.append(Unread(Fault(value.stripped().span, message, _HOW_TO_SHOW_IT), hides))
        self.compared.code("unread", value.text.strip(), at=value.span)

    def finish(self, servers: Iterable[Server], own_settings: str) -> InCi:
        """`own_settings` matches a command that changes the agent or its settings."""
        self.surroundings.compare(list(servers), own_settings)
        return InCi(self.step.open_trigger, self._unread, self.idle_grants)


def _path_in(value: Excerpt) -> str:
    printed = re.fullmatch(_PRINTS_A_FILE, value.text.strip())
    return printed["path"] if printed else value.text.strip()


def _quote_an_expression(match: re.Match[str]) -> str | None:
    """One that stands for a whole value. Strings are matched only to be kept."""
    return None if match[0].startswith('"') else f'"{match[0]}"'
