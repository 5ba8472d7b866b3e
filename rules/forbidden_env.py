"""A server is handed a GitLab credential.

A review by gitlab-reviewer reads untrusted text, so no GitLab token may enter it. The rule reports
`CI_JOB_TOKEN` and every name that starts with `GITLAB`, in any letter case: as an `env` key, as
`${NAME}` in any field, in a shell script, and after a container's `-e`. gitlab-reviewer itself
never checks the servers under `projects`. This is an error in its settings, and a warning in
CodeGenesis pipelines and bundles. Client files such as `.mcp.json` are not reported.

Remove the key. If the server needs a credential, give it one of its own with the least access.

```yaml bad review.yml
review:
  mcp_servers:
    docs: {command: docs-server, env: {GITLAB_URL: https://git.example.com}, tools: [search]}
```

```yaml good review.yml
review:
  mcp_servers:
    docs: {command: docs-server, env: {DOCS_TOKEN: "${DOCS_TOKEN}"}, tools: [search]}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.variables import is_gitlab_name

_GITLAB_NAME = r"(?P<name>GITLAB\w*|CI_JOB_TOKEN\b)"
_IN_BRACES = rf"(?i)\$\{{{_GITLAB_NAME}"
_IN_A_SCRIPT = rf"(?i)\$\{{?{_GITLAB_NAME}"
_HELP = "remove it, or give the server a credential of its own under another name"


def applies_to(client: Client) -> bool:
    return client.permissions.gitlab_variables is not None


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    severity = server.client.permissions.gitlab_variables
    reported = set()
    for name, setting in server.env.items():
        if is_gitlab_name(name):
            reported.add(setting.value)
            message = f"the env key {quote(name)} hands a GitLab setting to a server"
            yield Fault(setting.key.span, message, _HELP, severity)

    line = server.command_line
    for value in server.values if "$" in server.text else ():
        is_a_script = line is not None and value.node in line.for_a_shell
        match = re.search(_IN_A_SCRIPT if is_a_script else _IN_BRACES, value.node.text)
        if match and value.node not in reported:
            reported.add(value.node)
            variable = "${" + match["name"] + "}"
            message = f"{quote(variable)} hands a GitLab variable to a server"
            yield Fault(value.node.find(match[0], match.start()), message, _HELP, severity)

    for assignment in line.assignments if line else ():
        name, node = assignment.name
        if is_gitlab_name(name) and name not in server.env and node not in reported:
            message = f"the command line hands {quote(name)} to a server"
            yield Fault(node.span, message, _HELP, severity)


RULE = Rule(
    id="forbidden-env",
    topic="secrets",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    applies_to=applies_to,
    check_server=check_server,
)
