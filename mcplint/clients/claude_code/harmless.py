"""The keys of Claude's settings that neither allow a tool nor run code.

One value of the wrong type can make the CLI drop the whole file, with its deny rules. So a key is
harmless only while its value is of the right kind.
"""

_TEXTS = frozenset({"$schema", "effortLevel", "language", "model", "outputStyle", "theme"})
_SWITCHES = frozenset(
    {
        "alwaysThinkingEnabled",
        "includeCoAuthoredBy",
        "includeGitInstructions",
        "prefersReducedMotion",
        "showTurnDuration",
        "spinnerTipsEnabled",
        "terminalProgressBarEnabled",
    }
)
_DAYS = range(1, 2**53)
_STRICTLY_READ = ("cleanupPeriodDays", "includeCoAuthoredBy", "model")
"""Those for which the CLI was seen to drop the file."""


def is_harmless(key: str, value: object) -> bool:
    if key in _TEXTS:
        return isinstance(value, str)
    if key in _SWITCHES:
        return isinstance(value, bool)
    if key == "cleanupPeriodDays":
        return type(value) is int and value in _DAYS
    if key == "companyAnnouncements" and isinstance(value, list):
        return all(isinstance(text, str) for text in value)
    if key == "attribution" and isinstance(value, dict):
        has_only_texts = all(isinstance(text, str) for text in value.values())
        return has_only_texts and value.keys() <= {"commit", "pr"}
    return False


def is_of_wrong_kind(key: str, value: object) -> bool:
    return key in _STRICTLY_READ and not is_harmless(key, value)
