"""The settings of gitlab-reviewer. Their reader is imported only when a file needs it."""

from mcplint.clients import claude_cli
from mcplint.clients.reviewer.content import REVIEW_CONTENT
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Parsing, Permissions, Starting, Transports
from mcplint.model.document import Document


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
            tools_key="tools",
            reads_untrusted_text=True,
            gitlab_variables="error",
        ),
    ),
)
