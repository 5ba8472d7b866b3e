"""Masks what a run says and returns."""

from textwrap import shorten

from mcplint.analysis.secrets import new_redactor
from mcplint.app.render import RenderResult
from mcplint.app.run import RunResult
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.report import Masked, publish
from mcplint.report import findings as published_findings
from mcplint.report import runs as published
from mcplint.report.publish.findings import check_report
from mcplint.runtime.process import environment
from mcplint.runtime.progress import Message, Record
from mcplint.values.secret_names import is_secret_name
from mcplint.values.variables import variables_in

_LONGEST_QUOTATION = 300
_LONGEST_LOG = 1000


class RunPublisher:
    """It learns more secrets as the run goes on."""

    def __init__(self, rendered: RenderResult) -> None:
        self._chosen_file = rendered.chosen_file
        self._redactor = new_redactor(rendered.chosen_file.document)
        if rendered.plans:
            self._learn_environment(environment(rendered.plans[0]))

    def text(self, unmasked: str) -> Masked:
        return publish.text(self._redactor, unmasked)

    def message(self, message: Message) -> published.Message:
        text: str = self._with_log(message.text, message.log)
        if message.quotation:  # masked before it is cut, as half a secret would not be
            text += " " + shorten(self.text(message.quotation), _LONGEST_QUOTATION)
        return published.Message(self.text(message.step), Masked(text), message.tone)

    def rechecked(self, document: Document, findings: list[Finding]) -> published_findings.Report:
        """The caller may know of secrets that a sub-pipeline's own inputs do not give away."""
        self._redactor.adopt(new_redactor(document))
        result = self._chosen_file.result_of(findings)
        return check_report(result, published_findings.OUTPUTS["text"], self._redactor)

    def report(self, result: RunResult) -> published.RunReport:
        return {
            "version": 1,
            "status": result.status,
            "output": self._optional(result.output),
            "outputs": {self.text(name): self.text(text) for name, text in result.outputs.items()},
            "error": self._error(result.error, result.log),
            "cost_usd": result.cost_usd,
            "duration_seconds": result.duration_seconds,
            "steps": [self._step(record) for record in result.steps],
        }

    def _step(self, record: Record) -> published.Step:
        return {
            "name": self.text(record.name),
            "kind": record.kind,
            "status": record.status,
            "output": self._optional(record.output),
            "error": self._error(record.error, record.log),
            "cost_usd": record.cost_usd,
            "duration_seconds": record.duration_seconds,
            "attempts": record.attempts,
            "denials": [self.text(tool) for tool in record.denials],
            "warnings": [self.text(warning) for warning in record.warnings],
        }

    def _error(self, unmasked: str | None, log: str) -> Masked | None:
        return None if unmasked is None else self._with_log(unmasked, log)

    def _with_log(self, unmasked: str, log: str) -> Masked:
        """The log is masked before it is cut, as a secret may be long or span lines."""
        text = self.text(unmasked)
        masked = self.text(log).rstrip()
        if not masked:
            return text
        end = " ".join(masked[-_LONGEST_LOG:].split())
        dots = "..." if len(masked) > _LONGEST_LOG else ""
        return Masked(f"{text}. From the CLI's log: {dots}{end}")

    def _optional(self, unmasked: str | None) -> Masked | None:
        return None if unmasked is None else self.text(unmasked)

    def _learn_environment(self, env: dict[str, str]) -> None:
        """A tool's result, and so the model's answer, may repeat a secret from the environment."""
        self._redactor.learn_environment(env)
        values = [value for server in self._chosen_file.document.servers for value in server.values]
        for value in values:
            for variable in variables_in(value.node.text):
                text = env.get(variable.name, "")
                self._redactor.learn_setting(variable.name, text)
                if value.field == "headers" or is_secret_name(value.name):
                    self._redactor.learn_header(value.name, text)
