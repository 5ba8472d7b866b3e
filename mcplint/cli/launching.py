"""The start that `render` and `run` share: check a file, and plan its launches."""

import os
from typing import TypedDict

from mcplint.app.chosen_file import ChosenFileRequest
from mcplint.app.render import RenderResult, render
from mcplint.cli import options, output
from mcplint.launch.plan import LaunchOptions
from mcplint.model.faults import Severity


class SharedOptions(TypedDict):
    """What both commands take, by the names that click gives them."""

    file: str
    fail_on: Severity | None
    input_pairs: tuple[str, ...]
    input_file: str | None
    kind: str | None
    config: str | None
    step: str | None
    project: str | None
    model: str | None
    directory: str | None
    prompt: str | None
    claude: str | None


def render_or_stop(given: SharedOptions) -> RenderResult:
    """Prints any notes and findings, and exits if a finding fails."""
    reading = options.reading_of(
        [given["file"]], given["input_pairs"], given["input_file"], given["config"], given["kind"]
    )
    chosen_file = ChosenFileRequest(
        reading, given["file"], given["step"], given["project"], given["fail_on"]
    )
    launch = LaunchOptions(
        given["claude"], given["model"], given["directory"], given["prompt"], os.environ
    )
    rendered = render(chosen_file, launch)
    output.notes(rendered.notes, rendered.chosen_file.document)
    output.stop_on_findings(rendered.checked)
    return rendered
