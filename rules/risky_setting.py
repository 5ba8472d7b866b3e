"""A committed setting sends the model's traffic elsewhere, or switches off a protection.

It holds for everyone who opens the project. With `ANTHROPIC_BASE_URL`, their key and their code go
to that address. A team's own gateway is often meant, so this is a note, and so is switching off a
sandbox or all hooks. It is a warning where the traffic is not encrypted, or where certificates go
unchecked.

Move the setting to your own, uncommitted settings.

```json bad .claude/settings.json
{"env": {"NODE_TLS_REJECT_UNAUTHORIZED": "0"}}
```

```json good .claude/settings.json
{"env": {"NODE_EXTRA_CA_CERTS": "certificates/office.pem"}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.session import Session
from mcplint.values.urls import parse_url

_HELP = "unless the whole team means this, move it to your own, uncommitted settings"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if not session.settings or not session.client.starting.is_shared:
        return
    for grant in session.grants:
        risk = grant.key.risk if grant.key and not grant.is_a_rule else None
        if risk and re.fullmatch(risk[0], grant.scope):
            message = f"{quote(grant.keys[-1])} {risk[1]}"
            yield Fault(grant.span, message, _HELP, "warning" if "TLS" in risk[1] else None)
        elif grant.kind == "host" and grant.when:
            address = parse_url(grant.scope)
            if address.known and not address.fault and not address.is_loopback:
                message = (
                    f"{quote(grant.keys[-1])} sends the key and the code to {quote(address.host)}"
                )
                is_plain = address.is_exposed and "PROXY" not in grant.keys[-1].upper()
                yield Fault(grant.span, message, _HELP, "warning" if is_plain else None)


RULE = Rule(
    id="risky-setting", topic="reach", severity="note", manual=__doc__, check_session=check_session
)
