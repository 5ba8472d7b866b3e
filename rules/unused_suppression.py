"""A `mcplint: ignore` comment or an `[[ignore]]` entry matches no finding.

It may be misspelt or on the wrong line, and so not do what its author thinks. Or its finding is
gone, and it could hide a new one. An `[[ignore]]` entry is judged when its file, or the whole
folder of the configuration, is checked. One that has expired is reported too, and so is any
suppression that `enforce` leaves without effect.

Remove it, or correct it.

```yaml bad review.yml
review:
  mcp_servers:
    docs: {command: docs-server, tools: [search]}  # mcplint: ignore[empty-tools] on purpose
```

```yaml good review.yml
review:
  mcp_servers:
    docs: {command: docs-server, tools: [search]}
```
"""

from collections.abc import Iterator

from mcplint.base.words import closest, quote
from mcplint.config.suppressions import Suppression
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault


def check_suppression(unused: Suppression, context: Context) -> Iterator[Fault]:
    rule, span = unused.rule, unused.span
    if unused.is_misspelt:
        help = "write `mcplint: ignore[RULE] reason`"
        yield Fault(span, "this comment is misspelt, so it suppresses nothing", help)
    elif unused.enforced_by:
        message = f"`{rule}` is enforced, so this suppresses nothing"
        help = f"only an `[[ignore]]` in {quote(unused.enforced_by)} can waive it"
        yield Fault(span, message, help)
    elif unused.expired_on:
        message = f"this suppression of `{rule}` expired on {unused.expired_on}"
        yield Fault(span, message, "remove it, or move `expires`")
    elif rule in context.rule_ids:
        yield Fault(span, f"there is no `{rule}` finding to suppress", "remove the suppression")
    elif rule:
        match = closest(rule, context.rule_ids)
        help = f"did you mean `{match}`?" if match else "`mcplint rules` lists the rules"
        yield Fault(span, f"there is no rule {quote(rule)} to suppress", help)
    else:
        yield Fault(span, "this suppression names no rule", "write `mcplint: ignore[RULE] reason`")


RULE = Rule(
    id="unused-suppression",
    topic="approval",
    severity="note",
    manual=__doc__,
    check_suppression=check_suppression,
)
