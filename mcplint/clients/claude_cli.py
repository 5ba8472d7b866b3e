"""What the Claude CLI does with a server, whichever file the server came from."""

from mcplint.model.calls import Call
from mcplint.model.client import Environment, Examples, NamePattern, Names, Variables
from mcplint.model.decisions import Answer, Place, Rules

PLAIN_NAME = r"[a-zA-Z0-9_-]+"
ONLY_PLAIN_CHARACTERS = "may hold only letters, digits, `_` and `-`"

RESERVED_NAMES = frozenset(
    {
        "__proto__",
        "Claude Browser",
        "Claude Preview",
        "claude-in-chrome",
        "computer-use",
        "ide",
        "workspace",
    }
)
STRICT_NAMES = Names(
    patterns=(NamePattern(PLAIN_NAME, "error", ONLY_PLAIN_CHARACTERS),), reserved=RESERVED_NAMES
)
"""For a tool that writes servers' names into the CLI's arguments as they are."""

VARIABLES = Variables(
    forms=frozenset({"${V}", "${V:-d}"}),
    spelling="${V}",
    kept_from_remotes=frozenset({"ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY", "NPM_TOKEN"}),
)

ENVIRONMENT = Environment(
    inherits="all",
    project_folder=("CLAUDE_PROJECT_DIR",),
    plugin_folder=("CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"),
    server_name=("CLAUDE_CODE_MCP_SERVER_NAME",),
    server_url=("CLAUDE_CODE_MCP_SERVER_URL",),
)


def answer(rules: Rules, call: Call, place: Place) -> Answer:
    from mcplint.clients.claude_code import answers  # the shell's grammar is slow to load

    return answers.answer(rules, call, place)


EXAMPLES = Examples("`Bash(git log *)`", "`WebFetch(domain:docs.example.com)`")
