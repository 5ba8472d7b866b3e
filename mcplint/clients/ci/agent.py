"""What any agent in a job is given: JSON that is inline, in the repository, or written earlier."""

import re
from collections.abc import Iterable

from mcplint.base.paths import name_of
from mcplint.base.words import quote
from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import EXPRESSION, expressions_in, is_unknown
from mcplint.clients.ci.job import Earlier, Job, Step, is_in_the_checkout, path_from
from mcplint.clients.ci.words import Word
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.model.document import NamedValue
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden, InCi, Unread
from mcplint.model.server import Server
from mcplint.model.violations import Violation
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Node, Scalar

_STATEMENT_COST = 20
"""Of the budget. Each agent is compared with every statement that bears on it."""
_STEP_OUTPUT = r"\bsteps\.([\w-]+)\."
_JOB_OUTPUT = r"\bneeds\.([\w-]+)\.outputs"
_FILE_NAME = r"(?<![\w./-])[\w./-]+\.\w+"
_NAME_OF_A_PROMPT = r"(?i:(?:\w+_)?(?:prompt|instructions))"
# PROMPT="Review it", with no command and no expression in it
_SETS_A_PROMPT = rf"""(?:export )?({_NAME_OF_A_PROMPT})=(?:"(?:[^"`$\\]|\$\w)*"|'[^'$]*')"""
# echo "Starting", which runs nothing and writes no file
_ONLY_PRINTS = r"""echo(?: +(?:[\w.,:!=-]+|'[^'$]*'|"[^"$`\\]*"))*"""


class Surroundings:
    def __init__(self, job: Job, step: Step, compared: Compared) -> None:
        self.file_names: set[str] = set()
        """Of the files that the agent reads, whether or not they are there."""
        self.read_from: dict[Earlier, str] = {}
        """Statements whose JSON was read, each with what else it says."""
        self.own_script: dict[Earlier, None] = {}
        """The statements of the script that starts the agent."""
        self._job = job
        self._step = step
        self._compared = compared

    def compare(self, servers: list[Server], own_settings: str) -> None:
        """A prompt is left out, unless something that is compared names its variable."""
        env = self._step.env
        for_servers = " ".join(server.text for server in servers)
        prompts = {name for name, value in env.items() if _is_a_prompt(name, value)}
        for name, value in env.items():
            if name not in prompts:
                self._compared.text("env", name, value=value.text, at=value.origin)
            if name in for_servers:
                self._job.draft.named_values.append(NamedValue(name, value.node))

        statements = self._statements(own_settings, for_servers)
        rest = [each.text for each in statements if not re.fullmatch(_SETS_A_PROMPT, each.text)]
        said = " ".join([self._compared.all_text(), for_servers, *rest])
        for name in prompts:
            if name in said:
                self._compared.text("env", name, value=env[name].text, at=env[name].origin)
        for statement in statements:
            prompt = re.fullmatch(_SETS_A_PROMPT, statement.text)
            if prompt is None or prompt[1] in said:
                self._compare_statement(statement)
        for name in sorted(self._job.needed.keys() & re.findall(_JOB_OUTPUT, said)):
            job = self._job.needed[name].value
            self._compared.code("commands", repr(job.value), at=job.span)

    def _statements(self, own_settings: str, for_servers: str) -> list[Earlier]:
        sought = "|".join([own_settings, *map(re.escape, sorted(filter(None, self.file_names)))])
        own = [each for each in self.own_script if not re.fullmatch(_ONLY_PRINTS, each.text)]
        said = " ".join([self._compared.all_text(), for_servers, *(each.text for each in own)])
        step_ids = set(re.findall(_STEP_OUTPUT, said))
        touching_its_files = self._job.saying(sought)
        found = []
        for number, earlier in reversed(list(enumerate(self._job.earlier))):
            bears_on_it = earlier.bears_on_any_agent or number in touching_its_files
            if (bears_on_it or earlier.step_id in step_ids) and earlier not in self.own_script:
                found.append(earlier)
                step_ids.update(re.findall(_STEP_OUTPUT, earlier.text + earlier.conditions))
        for statement in [*found, *own]:
            self._job.draft.budget.inherit(statement, _STATEMENT_COST)
            if statement not in self.read_from and re.search(sought, statement.text):
                self._compare_files_named_in(statement)
        return [*reversed(found), *own]

    def _compare_statement(self, statement: Earlier) -> None:
        text = self.read_from.get(statement, statement.text)
        conditions = "" if statement in self.own_script else statement.conditions
        self._compared.code("commands", f"{conditions}\n{text}", at=statement.span)

    def _compare_files_named_in(self, statement: Earlier) -> None:
        """Such as the template in `envsubst < servers.in > servers.json`."""
        workspace = self._job.draft.workspace
        read = {source.path for source in self._job.draft.sources}
        for name in re.findall(_FILE_NAME, statement.text):
            path = self._job.in_the_repository(path_from(statement.folder, name))
            if path and path not in read and not workspace.is_folder(path):
                text = workspace.source(path, "text").text
                self._compared.code("sources", text, at=statement.span, shown=path)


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
        self.action: Scalar | None = None
        self.prompt: Scalar | None = None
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

    def compare_code_in(self, word: Word) -> None:
        """For a word that is harmless as text."""
        for code in word.code:
            self.compared.code("commands", code, at=word.value.span)

    def cannot_read(self, value: Excerpt, why: str, hides: Hidden) -> None:
        message = f"{why}, so its {hides.value} are not checked"
        self._unread.append(Unread(Fault(value.stripped().span, message, _HOW_TO_SHOW_IT), hides))
        self.compared.code("unread", value.text.strip(), at=value.span)

    def finish(self, servers: Iterable[Server], own_settings: str) -> InCi:
        """`own_settings` matches a command that changes the agent or its settings."""
        self.surroundings.compare(list(servers), own_settings)
        return InCi(
            self.step.open_trigger, self._unread, self.idle_grants, self.action, self.prompt
        )


def _path_in(value: Excerpt) -> str:
    printed = re.fullmatch(_PRINTS_A_FILE, value.text.strip())
    return printed["path"] if printed else value.text.strip()


def _quote_an_expression(match: re.Match[str]) -> str | None:
    """One that stands for a whole value. Strings are matched only to be kept."""
    return None if match[0].startswith('"') else f'"{match[0]}"'


def _is_a_prompt(name: str, value: Excerpt) -> bool:
    is_prose = " " in value.text.strip() or is_unknown(value.text)
    return is_prose and bool(re.fullmatch(_NAME_OF_A_PROMPT, name))
