"""A value still looks like the placeholder of an example.

`YOUR_API_KEY`, `/path/to/` and `Bearer ...` are left over from a README, and the server will not
work with them. They are never reported as secrets.

Put in the real value, or a variable.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["/path/to/server.js"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["tools/server.js"]}}}
```
"""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.sample_values import may_hold_placeholder, placeholder_in


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    if not may_hold_placeholder(server.text):
        return
    for value in server.values:
        if placeholder_in(value.node.text):
            subject = "this argument" if value.field == "args" else quote(value.name or value.field)
            message = f"{subject} still holds a placeholder"
            yield Fault(value.node.span, message, "put in the real value")


RULE = Rule(
    id="placeholder", topic="starting", severity="note", manual=__doc__, check_server=check_server
)
