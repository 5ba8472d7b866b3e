"""The settings of gitlab-reviewer. Their reader is imported only when a file needs it."""

from mcplint.clients import claude_cli
from mcplint.clients.claude_code.rules import read_rule
from mcplint.clients.reviewer.content import REVIEW_CONTENT
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    ALLOW,
    SOURCE,
    VARIABLES,
    each_item,
    guarding,
    harmless,
    offered_tools,
)
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Examples, Parsing, Permissions, Starting, Transports
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Written
from mcplint.syntax.tree import Scalar


def _read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.reviewer import settings

    return settings.read(workspace, format, path, inputs)


def read_for_project(workspace: Workspace, path: str, project: str | None) -> Document:
    """The global settings and one project's section, which is all that its review reads."""
    from mcplint.clients.reviewer import settings

    # People nest a project under its groups, and that is this project's fault too.
    parts = project.split("/") if project else []
    names = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    return settings.read(workspace, REVIEW, path, {}, only=names)


def _allowed(spelling: str) -> Key:
    """The launcher puts each entry of a list into a rule of the Claude CLI."""
    read = each_item(lambda item: [read_rule(ALLOW, item, spelling.format(item.text))])
    return Key(read, SOURCE, "An entry that allows more")


def _agents(written: Written) -> list[Grant]:
    from mcplint.clients.reviewer.decoding import is_on

    is_set = isinstance(written.value, Scalar) and is_on(written.value)
    return [read_rule(ALLOW, written.key, "Agent")] if is_set else []


def _chooses(reason: str) -> Key:
    def read(written: Written) -> list[Grant]:
        return [Grant("other", ALLOW, written.text, written.key)]

    return guarding(Key(read, SOURCE, "Another value", reason))


_KEYS: Keys = {
    "allowed_commands": _allowed("Bash({})"),
    "allowed_domains": _allowed("WebFetch(domain:{})"),
    "use_agents": Key(_agents, SOURCE, "`true`"),
    "env": VARIABLES,
    "claude_path": _chooses("it runs other code"),
    "provider": _chooses("the review goes to another service"),
    **harmless(
        """agent_concurrency categories exclude instructions max_budget_usd max_diff_kb model
        timeout"""
    ),
}
REVIEW = Format(
    kind="review",
    read=_read,
    content=REVIEW_CONTENT,
    syntax="yaml",
    servers_key="mcp_servers",
    schema_file="review.json",
    client=Client(
        name="gitlab-reviewer",
        parsing=Parsing(coerces_scalars=True),
        names=claude_cli.STRICT_NAMES,
        transports=Transports(parses_global_urls=True),
        variables=claude_cli.VARIABLES,
        environment=claude_cli.ENVIRONMENT._replace(inherits="basic"),
        starting=Starting(needs_absolute_paths=True),
        permissions=Permissions(
            granted_by="server",
            keys=_KEYS,
            server_keys={"tools": offered_tools(SOURCE, stars="anywhere", if_empty="all")},
            examples=Examples("`git log *`", "`docs.example.com`"),
            tools_key="tools",
            servers_run_unasked=True,
            answer=claude_cli.answer,
            reads_untrusted_text=True,
            gitlab_variables="error",
        ),
    ),
)
