"""How mcplint.lock is laid out, so that a change to it is easy to review."""

import json

_WIDEST = 90


def laid_out(data: object, indent: str = "") -> str:
    """Indented JSON, with whatever is short on one line. Escapes show hidden signs."""
    if not isinstance(data, dict | list) or not data:
        return json.dumps(data)
    values = list(data.values()) if isinstance(data, dict) else data
    is_an_entry = len(indent) > len("  ")
    if is_an_entry and len(indent + json.dumps(data)) <= _WIDEST:
        return json.dumps(data)
    inner = indent + "  "
    lines = [laid_out(value, inner) for value in values]
    opening, closing = "[]"
    if isinstance(data, dict):
        lines = [f"{json.dumps(key)}: {line}" for key, line in zip(data, lines, strict=True)]
        opening, closing = "{}"
    body = ",\n".join(inner + line for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"
