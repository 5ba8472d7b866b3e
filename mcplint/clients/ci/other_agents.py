"""A step that starts an agent other than Claude Code or Gemini's action.

Its triggers, token, variables, inputs and arguments are compared. Its own settings are not worked
out, so `can` does not know what it does with a call.
"""

import re

from mcplint.clients.ci.action_step import ActionStep, compare_inputs
from mcplint.clients.ci.agent import Agent
from mcplint.clients.ci.job import Job, Step
from mcplint.clients.ci.known_agents import ACTIONS, CODEX
from mcplint.clients.ci.words import Word
from mcplint.model.session import Session
from mcplint.syntax.tree import Span
from mcplint.values.arguments import names

_HARMLESS_INPUTS = names(
    """prompt prompt-file prompt_file system-prompt system-prompt-file instructions instruction
    model effort variant output-file output-schema output-schema-file max-tokens"""
)
_HARMLESS_OPTIONS = names(
    "-p --prompt --prompt-file -m --model --message --text --output-format --output-schema --color"
)
_CHANGES_ITS_SETTINGS = (
    r"\.(?:codex|gemini|qwen|copilot|cursor|opencode|kiro|factory)/(?:config|settings|cli|mcp|rules)"
    r"|opencode\.json|(?<![\w-])(?:codex|gemini|qwen|copilot|opencode) +(?:mcp|extensions?|plugin) "
)


class OtherRun:
    def __init__(self, name: str, job: Job, step: Step) -> None:
        self._client = job.agents.others[name]
        self.agent = Agent(job, step, job.agents.claude)

    def read_arguments(self, words: list[Word]) -> None:
        """Text with spaces that follows no option is its prompt."""
        compared, previous = self.agent.compared, ""
        for word in words:
            is_an_option = word.text.startswith("-")
            is_a_value = previous.startswith("-") and "=" not in previous and not is_an_option
            flag = previous if is_a_value else word.text.partition("=")[0]
            is_prose = not is_an_option and not is_a_value and re.search(r"\w \w", word.text)
            if word.may_split or not (is_prose or flag in _HARMLESS_OPTIONS):
                compared.add("arguments", values=[word.text], at=word.value.span)
            self.agent.compare_code_in(word)
            previous = word.text

    def finish(self, span: Span) -> None:
        agent, step = self.agent, self.agent.step
        if step.folder != ".":
            agent.compared.text("working_directory", value=step.folder, at=span)
        in_ci = agent.finish([], _CHANGES_ITS_SETTINGS)
        session = Session(
            name=step.name,
            path=agent.job.draft.path,
            client=self._client,
            span=span,
            servers={},
            settings=agent.compared.entries(),
            complete=False,
            in_ci=in_ci,
        )
        agent.job.draft.sessions.append(session)


def read_other_action(action: ActionStep, job: Job, step: Step) -> None:
    name = ACTIONS[action.repository]
    if name == CODEX and action.input("allow-users").text.strip() != "*":
        step = step._replace(open_trigger=None)  # the action admits only writers
    run = OtherRun(name, job, step)
    compare_inputs(action, run.agent, but=_HARMLESS_INPUTS)
    run.finish(action.uses.span)
