"""Whether the name of a key, a flag or a variable says that its value is a secret."""

import re
from functools import lru_cache

# The patterns are matched against the name in snake case.
# github_token, or db_pass, but not max_tokens or tokenizer
_SECRET_WORD = re.compile(
    r"token(?!s|iz)|secret|passw(?:or)?d|passphrase|credential|cookie|authorization"
    r"|(?:api|access|private|license|master|auth)_?key|passcode|mnemonic|seed_phrase"
    r"|(?:api|access|auth|bearer|refresh)_?tokens"
    r"|(?<![a-z])(?:(?:db|pg|sql|admin|root|user)?(?:pass|pwd)|psk|pat|creds|jwt)(?![a-z])"
    r"|(?<![a-z])ps?w\Z"
)
# maps_key, or x_auth
_VAGUE_WORD = re.compile(
    r"(?<![a-z])(?:(?:app|account|signing|encryption)?key|auth|bearer|sig|signature)(?![a-z])"
)
# The password of a login to Vault, though it is called an id
_VAULT_SECRET = r"(?:vault|role)_(?:[a-z]+_)?secret_id\Z"
# github_tokens or secret_id, which may as well be a count or the name of a secret
_DOUBTFUL_ENDINGS = ("tokens", "keys", "secret_id", "session_id", "primary_key", "salt", "_sas")

# token_file
_DESCRIBES_A_SECRET = (
    r"_(?:file|path|dir|url|uri|endpoint|host|port|id|name|user|username|env|var|vars|type|mode"
    r"|method|provider|scopes?|limit|budget|count|length|ttl|expiry|timeout|enabled|required"
    r"|store|storage|source|region|arn|prefix|stdin|helper|strategy|backend|names|usage|title)\Z"
)
# skip_auth
_SWITCH_OR_LIMIT = r"\A(?:no|use|enable|disable|skip|require|allow|max)_"
_WORKING_DIRECTORY = r"\Apwd\Z"
# sort_key
_OTHER_KIND_OF_KEY = (
    r"(?:project|sort|cache|partition|primary|foreign|public|output|display|issue|space|team"
    r"|older|variable|restore|dedup|group)_key(?!.*(?:secret|pass|token))"
)
_NOT_A_SECRET = re.compile(
    f"{_DESCRIBES_A_SECRET}|{_SWITCH_OR_LIMIT}|{_WORKING_DIRECTORY}|{_OTHER_KIND_OF_KEY}"
)

# The gap before the `K` of `apiKey`, or the `-` of `api-key`
_WORD_BREAK = r"(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+"


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    words = _snake_case(name)
    found = _SECRET_WORD.search(words) or _VAGUE_WORD.search(words)
    if found and _NOT_A_SECRET.search(words):
        return bool(re.search(_VAULT_SECRET, words))
    return bool(found)


@lru_cache(maxsize=4096)
def is_doubtful_name(name: str) -> bool:
    """Whether it takes the value to tell, as with `GITHUB_TOKENS` and `CONTEXT_TOKENS`."""
    words = _snake_case(name)
    return words == "pwd" or (words.endswith(_DOUBTFUL_ENDINGS) and "public" not in words)


def has_password_word(name: str) -> bool:
    words = _snake_case(name)
    return "pass" in words or "pwd" in words or words.endswith(("pw", "psw"))


def has_secret_word(name: str) -> bool:
    """True for a clear word such as `token`, and false for a vague one such as `key`."""
    return bool(_SECRET_WORD.search(_snake_case(name)))


def _snake_case(name: str) -> str:
    return re.sub(_WORD_BREAK, "_", name).strip("_").lower()
