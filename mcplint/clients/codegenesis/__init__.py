"""The formats of CodeGenesis: pipelines and context bundles.

Their readers are imported only when a file needs them.
"""

from mcplint.clients import claude_cli
from mcplint.clients.claude_code.keys import split_list
from mcplint.clients.codegenesis.content import BUNDLE_CONTENT, PIPELINE_CONTENT
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import ALLOW, HARMLESS
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Fields, Permissions, Transports
from mcplint.model.document import Document

_CODEGENESIS = Client(
    name="CodeGenesis",
    names=claude_cli.STRICT_NAMES,
    fields=Fields(ignored={"headers": "remove it: a pipeline's servers are local processes"}),
    transports=Transports(remote_types=(), schemes=()),
    variables=claude_cli.VARIABLES,
    environment=claude_cli.ENVIRONMENT,
    permissions=Permissions(
        granted_by="step",
        keys={"allowed_tools": split_list(ALLOW)},
        server_keys={"parameters": HARMLESS},
        answer=claude_cli.answer,
        examples=claude_cli.EXAMPLES,
        gitlab_variables="warning",
    ),
)


def _read_pipeline(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.codegenesis import pipeline

    return pipeline.read(workspace, format, path, inputs, bundle_format=BUNDLE)


def _read_bundle(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.codegenesis import bundle

    return bundle.read(workspace, format, path, inputs)


PIPELINE = Format(
    kind="pipeline",
    client=_CODEGENESIS,
    read=_read_pipeline,
    content=PIPELINE_CONTENT,
    syntax="yaml",
    servers_key="mcp_servers",
    schema_file="pipeline.json",
)
BUNDLE = Format(
    kind="bundle",
    client=_CODEGENESIS,
    read=_read_bundle,
    content=BUNDLE_CONTENT,
    syntax="yaml",
    servers_key="mcp_servers",
    schema_file="bundle.json",
)
