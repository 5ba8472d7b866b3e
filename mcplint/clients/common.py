"""What several rows have in common."""

from collections.abc import Callable

from mcplint.formats.clues import has_any, may_hide_a_key
from mcplint.model.client import Switch

LENIENT_JSON = "json+comments+commas"
"""Also for a client of which it is not known whether it takes comments."""
DISABLED = Switch("disabled", "true")
NOT_ENABLED = Switch("enabled", "false")
IN_A_SCRIPT = "set the value in a script that starts the server"
SHELL_FORMS = frozenset({"$V", "${V}", "${V:-d}"})


def in_application_data(path: str) -> tuple[str, ...]:
    """On Linux, macOS and Windows."""
    folders = ("~/.config", "~/Library/Application Support", "$APPDATA")
    return tuple(f"{folder}/{path}" for folder in folders)


def in_vs_code(*paths: str) -> tuple[str, ...]:
    return tuple(place for path in paths for place in in_application_data(f"Code/User/{path}"))


def mentions(*words: bytes) -> Callable[[bytes], bool]:
    """The clue of a file that is mostly about other things."""
    return lambda data: has_any(data, words) or may_hide_a_key(data)


def other_clients_keys(off_switch: Switch | None, approvals: str | None) -> dict[str, str]:
    """Other clients' off switches and approval lists, each with what to write in this one."""
    ignored = {}
    for switch in (DISABLED, NOT_ENABLED):
        if off_switch is None:
            ignored[switch.field] = "remove the server to switch it off"
        elif switch != off_switch:
            ignored[switch.field] = f"set `{off_switch.field}` to `{off_switch.value}` instead"
    for name in ("alwaysAllow", "autoApprove"):
        if name != approvals:
            ignored[name] = f"its list is `{approvals}`" if approvals else "remove it"
    return ignored
