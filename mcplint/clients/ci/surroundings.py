"""The variables and the earlier commands that bear on an agent. The rest of its job does not."""

import re

from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import is_unknown
from mcplint.clients.ci.job import Earlier, Job, Step, path_from
from mcplint.model.document import NamedValue
from mcplint.model.server import Server
from mcplint.syntax.excerpts import Excerpt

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
                self._compared.code("sources", text, at=statement.span)


def _is_a_prompt(name: str, value: Excerpt) -> bool:
    is_prose = " " in value.text.strip() or is_unknown(value.text)
    return is_prose and bool(re.fullmatch(_NAME_OF_A_PROMPT, name))
