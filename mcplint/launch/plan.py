"""A launch plan: everything that one start of the Claude CLI consists of."""

import json
import sys
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from mcplint.model.server import Setting
from mcplint.model.session import Session

MCP_CONFIG = "<mcp-config>"
SYSTEM_PROMPT = "<system-prompt>"
PREFACE = "The task follows.\n\n"
"""Goes before untrusted text, which the CLI would take for a command if it began with `/`."""
NO_FILE_MENTIONS = {"CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1"}
"""Or `@path` in untrusted text would send that file to the model."""

# The CLI starts every server in its own folder, and has no setting for another. A shell would drop
# the variables whose names it cannot spell.
_START_ELSEWHERE = (
    "import os, signal, sys; os.chdir(sys.argv[1]); "
    "signal.signal(signal.SIGPIPE, signal.SIG_DFL); os.execvp(sys.argv[2], sys.argv[2:])"
)


class LaunchOptions(NamedTuple):
    claude: str | None = None
    model: str | None = None
    directory: str | None = None
    prompt: str | None = None
    """A review's prompt."""
    environ: Mapping[str, str] = MappingProxyType({})
    """Where a review's variables are taken from."""
    also_denied: tuple[str, ...] = ()
    instructions_from_file: str = ""
    """The text of a review's `instructions_file`."""


class PlanFile(NamedTuple):
    placeholder: str
    name: str
    content: bytes


class LaunchPlan(NamedTuple):
    name: str
    mcp_config: dict[str, Any]
    allowed_tools: list[str]
    system_prompt: str | None
    prompt: str | None
    argv: list[str]
    env: dict[str, str]
    cwd: str
    inherits_env: bool
    """If so, `env` is laid over mcplint's own environment. If not, it is all there is."""
    timeout: float
    builtin_tools: frozenset[str] | None = None
    """The only built-in tools that may be on offer. None allows any."""
    private_env: frozenset[str] = frozenset()
    """Keys of `env` that are passed for servers. Their values are not shown."""
    withheld_env: tuple[str, ...] = ()
    """Variables that were left out because they hold a GitLab credential."""
    servers_cwd: str | None = None
    """Where local servers start, if not in `cwd`."""

    def files(self) -> list[PlanFile]:
        """The files that `argv` has a placeholder for."""
        servers = {
            name: self._started(each) for name, each in self.mcp_config["mcpServers"].items()
        }
        config = json.dumps({"mcpServers": servers}, indent=2) + "\n"
        files = [
            PlanFile(MCP_CONFIG, "mcp-config.json", config.encode()),
            PlanFile(SYSTEM_PROMPT, "system-prompt.md", as_bytes(self.system_prompt or "")),
        ]
        return [file for file in files if file.placeholder in self.argv]

    def _started(self, server: dict[str, Any]) -> dict[str, Any]:
        if self.servers_cwd is None or "command" not in server:
            return server
        words = [self.servers_cwd, server["command"], *server.get("args", ())]
        return server | {"command": sys.executable, "args": ["-IS", "-c", _START_ELSEWHERE, *words]}

    def with_paths(self, paths: Mapping[str, str]) -> "LaunchPlan":
        return self._replace(argv=[paths.get(word, word) for word in self.argv])


def as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def shared_argv(
    session: Session, options: LaunchOptions, allowed_tools: list[str], executable: str | None
) -> list[str]:
    """Users' text is always joined to its flag by `=`, so it can never become a flag itself."""
    argv = [options.claude or executable or "claude", "-p"]
    argv += ["--output-format", "stream-json", "--verbose"]
    if session.servers:
        argv += ["--mcp-config", MCP_CONFIG]
    argv.append("--strict-mcp-config")
    if model := session.model or options.model or session.default_model:
        argv.append(f"--model={model}")
    if allowed_tools:
        argv.append(f"--allowedTools={','.join(allowed_tools)}")
    return argv


def texts(settings: Mapping[str, Setting]) -> dict[str, str]:
    return {name: setting.value.text for name, setting in settings.items()}
