"""Finds credentials in values. `hardcoded-secret` and the redactor both rely on this, so what
is reported is always masked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.values.arguments import names
from mcplint.values.connection_strings import secret_fields
from mcplint.values.flags import CONTAINER_USER, JOINED_PASSWORD, commands_in, flag_before
from mcplint.values.sample_values import may_hold_placeholder, placeholder_in
from mcplint.values.secret_names import (
    has_password_word,
    has_secret_word,
    is_doubtful_name,
    is_secret_name,
)
from mcplint.values.token_formats import find_tokens_and_keys, looks_random
from mcplint.values.variables import UNKNOWN, blank_references, variables_in

__all__ = [
    "Secret",
    "evident_secrets",
    "flag_before",
    "is_secret_name",
    "may_hold_placeholder",
    "placeholder_in",
    "secrets_in",
]

# People paste passwords without escaping `/`, `?` or `#`. Only digits before those are a port.
# 8080/, or ${PORT}/
_PORT = r"(?:\d+|\$\{[\w:-]+\})[/?#]"
# ://name:password@
_URL_PASSWORD = rf'://[^\s/?#:\[]*:(?!{_PORT})((?:(?!://)[^\s"]){{1,4096}})@'
# name:password@tcp(, as Go's MySQL driver has it
_GO_MYSQL_PASSWORD = r'\w:([^\s":]{1,128})@(?:tcp|unix)\('
# jdbc:oracle:thin:name/password@
_ORACLE_PASSWORD = r'oracle:\w{1,8}:\w{1,128}/([^\s"@]{1,128})@'
_CONNECTION_PASSWORD = f"{_URL_PASSWORD}|{_GO_MYSQL_PASSWORD}|{_ORACLE_PASSWORD}"
# What services ask for as the password, when the user name is a token
_FORMAL_PASSWORDS = ("x-oauth-basic", "api_token")
# ://token@host, or ://token:x@host. SSH takes no token.
_URL_USER = (
    r"(?<!ssh)(?<!sftp)://(?P<user>[\w+=.~%-]{1,4096})"
    rf"(?::(?:{'|'.join(_FORMAL_PASSWORDS)}|[xX])?)?@(?P<host>[\w.-]*)"
)
# The `password` of `password@host/path`
_BEFORE_HOST_AND_PATH = r"[^/?#]*(?=@.*[/?#])"

# -u, -sSu or --user
_LOGIN_FLAG = r"-[A-Za-z]{0,8}[uU]|--(?:proxy-)?user|--login"
# me@example.com, DOMAIN\\me, or ${USER}
_LOGIN_NAME = r"(?P<user>(?:[\w.@+\\-]|\$\w|\$\{[\w:]{1,64}\}|\{\{[\w. -]{1,64}\}\}){0,256}+)"
# curl's name:password
_LOGIN = rf"""(?s)(?:(?P<flag>{_LOGIN_FLAG})=?)?["']?{_LOGIN_NAME}:["']?(?P<password>.*?)["']?"""
# What other programs put after the same flag and a `:`, as in http://host, 1000:1000 or $(id -g)
_NOT_A_PASSWORD = r"[/\\]|\$[({]|\w+://|\d{1,5}(?:/|\Z)"
# staff, or www-data
_GROUP_NAME = r"[a-z_-]{1,16}"

# The `Bearer ` of `Bearer abc123`
_SCHEME = r"(?i:bearer|basic|token|apikey) +"
# Bearer abc123
_BEARER_TOKEN = r"(?i:bearer) +(?P<token>\S+)"
# `token=`, `token = `, or `"token": `
_KEY = r"""(?P<key>[\w.-]{1,64})(?:\\?["']?(?:=|: *)| = *(?!=))"""
# `--token `, unless another flag follows
_FLAG = r"(?P<flag>--[\w-]{1,64}) +(?!-)"
_ASSIGNMENT = rf"(?<![\w.-])(?:{_KEY}|{_FLAG})"
# abc${SUFFIX}, up to a space, a quote or one of `&;,`
_BARE_VALUE = r"""(?:\$?\{[^{}]*\}+|[^\s"'&;,${]+|[${])*"""
# "abc", 'abc', or Bearer abc
_VALUE = rf"""\\?"([^"]*)|'([^']*)|((?:{_SCHEME})?{_BARE_VALUE})"""

# What follows `pw:` in `DEBUG=pw:api`, or `auth:` in `npm run auth:log-in`
_AFTER_A_NAMESPACE = r"(?:[a-z]{1,12}|\*)(?:[:-](?:[a-z]{1,12}|\*))*\)?\Z"

# ${TOKEN}, or Bearer ${env:TOKEN}
_ONE_VARIABLE = re.compile(r"(?:Bearer )?\$\{(?:env:)?[A-Z_0-9]+\}")
# abcd1234: eight characters in a row that no variable supplies
_LONG_WRITTEN_PART = r"[^\0\s]{8}"

# GITHUB_TOKEN
_VARIABLE_NAME = r"[A-Z]+(?:_[A-Z0-9]+)+"
# The start of ~/.token, ./token, C:\token, /run/secrets/token or vault://token
_PATH_OR_URL = r"~|\.\.?[/\\]|[A-Za-z]:[/\\]|/[a-zA-Z._-]+/[^+=]*\Z|\w+://"
# The end of credentials.json
_FILE_EXTENSION = r"\.(?:json|pem|key|p12|crt|txt|env|ya?ml)\Z"
# keychain, or ManagedIdentity
_NAME_OF_A_MODE = r"[a-z]{1,11}|(?:[A-Z][a-z]{2,11}){1,4}"

# /srv, ., ~, or $HOME
_SIGN_OF_A_FOLDER = r"[/\\]|\A[.~$%]"

_PRINT_A_CREDENTIAL = ("apiKeyHelper", "proxyAuthHelper")
"""Claude's settings for a command whose output is the credential."""
# The KEY of echo KEY, or of printf '%s' "KEY"
_PRINTED_WORD = r"""\b(?:echo|printf)(?: -n| ["']?%s["']?)? ["']?(?P<word>[^\s"'|;&]+)"""

# Switches, and what stands after `id-token` or `secrets` in a workflow
_NOT_A_VALUE = names("true false yes no on off none null 0 1 read write inherit")
_SAMPLE_PASSWORDS = frozenset(["password", "pass", "passwd", *_FORMAL_PASSWORDS])


class Secret(NamedTuple):
    start: int
    end: int
    certain: bool
    """Worth a finding. The others are only masked."""
    name: str = "token"


class _Extent(NamedTuple):
    start: int
    end: int


def evident_secrets(text: str) -> Iterator[Secret]:
    """What is a credential wherever it stands, even in prose."""
    for match in find_tokens_and_keys(text):
        is_sample = match[0].endswith("EXAMPLE") or placeholder_in(match[0])
        yield Secret(match.start(), match.end(), certain=not is_sample)
    if "@" in text and ":" in text:
        yield from _url_users(text)
        yield from _connection_passwords(text)
    for field in secret_fields(text):
        yield from _written_out(text, field.start, field.end, field.key)


def secrets_in(text: str, name: str = "") -> list[Secret]:
    """The credentials in a setting's value. `name` is its key, or the flag before it."""
    is_too_short = not name and len(text) < 6
    if is_too_short or _ONE_VARIABLE.fullmatch(text):
        return []
    found = list(evident_secrets(text))
    if name == JOINED_PASSWORD:
        found += _password_in_a_command(text, name)
    elif name and _names_a_secret(name, text):
        found += _written_out(text, 0, len(text), name)
    elif _may_hold_assignment(text):
        found += _assigned_secrets(text)
        found += _login_passwords(text, name)
        found += _in_commands(text)
    if name in _PRINT_A_CREDENTIAL:
        for printed in re.finditer(_PRINTED_WORD, text):
            found += _written_out(text, *printed.span("word"), "token")
    return found


def _may_hold_assignment(text: str) -> bool:
    return "=" in text or " " in text or text.count(":") > text.count("://")


def _names_a_secret(name: str, value: str) -> bool:
    if is_secret_name(name):
        return True
    if not is_doubtful_name(name):
        return False
    if has_password_word(name):  # `PWD`
        return not re.search(_SIGN_OF_A_FOLDER, value)
    return looks_random(value)


def _url_users(text: str) -> Iterator[Secret]:
    for match in re.finditer(_URL_USER, text):
        user = match["user"]
        is_email = "%40" in user
        if looks_random(user) and not is_email:
            is_public = "sentry" in match["host"]  # the key in Sentry's address only lets one write
            yield Secret(*match.span("user"), certain=not is_public and not placeholder_in(user))


def _connection_passwords(text: str) -> Iterator[Secret]:
    for match in re.finditer(_CONNECTION_PASSWORD, text):
        start, end = _captured(match)
        if shorter := re.match(_BEFORE_HOST_AND_PATH, text[start:end]):
            yield Secret(start, end, certain=False)  # the last `@` is more likely the path's
            end = start + shorter.end()
        yield from _written_out(text, start, end, "password")


def _assigned_secrets(text: str) -> Iterator[Secret]:
    """Values that the text itself names: `?token=x`, `--password x`, `${API_KEY:-x}`."""
    if bearer := re.fullmatch(_BEARER_TOKEN, text):
        yield from _written_out(text, bearer.start("token"), bearer.end("token"), "token")
    previous_end = judged_up_to = 0
    in_connection_strings = {field.key_start for field in secret_fields(text)}
    for assignment in re.finditer(_ASSIGNMENT, text):
        name = assignment["key"] or assignment["flag"]
        is_taken = assignment.start() < previous_end or assignment.start() in in_connection_strings
        may_be_secret = is_doubtful_name(name) and assignment.start() >= judged_up_to
        if is_taken or not (may_be_secret or is_secret_name(name)):
            continue
        value = _assigned_value(text, assignment, name)
        if value is None:
            continue
        judged_up_to = value.end
        if _names_a_secret(name, text[value.start : value.end]):
            previous_end = value.end
            yield from _written_out(text, value.start, value.end, name)


def _assigned_value(text: str, assignment: re.Match[str], name: str) -> _Extent | None:
    """Where the value stands. None if this only looks like an assignment."""
    value = re.compile(_VALUE).match(text, assignment.end())
    if value is None:
        return None
    start, end = _captured(value)
    is_variable_with_default = text.endswith("${", 0, assignment.start())
    if is_variable_with_default:
        dash_and_default, _, _ = text[start:end].partition("}")
        return _Extent(start + len("-"), start + len(dash_and_default))
    is_env_variable = text.endswith("${env:", 0, assignment.end())
    is_url_scheme = text.startswith("//", start)
    is_working_folder = text.endswith("$PWD:", 0, start)
    is_tool_wildcard = text.startswith("*)", start)  # as in `Bash(gh auth:*)`
    is_a_namespace = assignment[0].endswith(":") and bool(re.match(_AFTER_A_NAMESPACE, value[0]))
    is_no_value = is_url_scheme or is_working_folder or is_tool_wildcard
    if is_env_variable or is_no_value or (is_a_namespace and "pass" not in name.lower()):
        return None
    is_unquoted = start == assignment.end()
    is_one_argument = name.startswith("-") or " " not in text
    if assignment.start() == 0 and is_unquoted and is_one_argument:
        return _Extent(start, len(text))
    return _Extent(start, end)


def _in_commands(text: str) -> Iterator[Secret]:
    """What only the words before it give away, in a script or a whole command line."""
    if " " not in text or "-" not in text:
        return
    for arguments in commands_in(text):
        for word, start, (name, _) in arguments:
            found = list(_login_passwords(word, name))
            is_in_a_pair = name and not name.startswith("-")
            if name in (JOINED_PASSWORD, "password"):
                found += _password_in_a_command(word, name)
            elif is_in_a_pair and _names_a_secret(name, word):
                found += _written_out(word, 0, len(word), name)
            for secret in found:
                yield secret._replace(start=start + secret.start, end=start + secret.end)


def _password_in_a_command(word: str, name: str) -> Iterator[Secret]:
    """Without its flag, its quotes, or the end of a rule such as `Bash(mysql -pA:*)`."""
    flag = "-." if name == JOINED_PASSWORD else ""
    if password := re.fullmatch(rf"""(?s){flag}["']?(.*?)["']?(?::?\*)?\)?""", word):
        yield from _written_out(word, *password.span(1), "password")


def _login_passwords(argument: str, name: str) -> Iterator[Secret]:
    """For `-u name:password` as one argument or as two."""
    has_a_flag = name.startswith("-") or argument.startswith("-")
    if not has_a_flag or name == CONTAINER_USER or ":" not in argument:
        return
    login = re.fullmatch(_LOGIN, argument)
    if login is None or not (login["flag"] or re.fullmatch(_LOGIN_FLAG, name)):
        return
    user, password = login["user"], login["password"]
    if len(password) <= 1 and looks_random(user):
        yield Secret(*login.span("user"), certain=True)
    elif password != user and not re.match(_NOT_A_PASSWORD, password):
        may_be_a_group = bool(re.fullmatch(_GROUP_NAME, password))
        for secret in _written_out(argument, *login.span("password"), "password"):
            yield secret._replace(certain=secret.certain and not may_be_a_group)


def _captured(match: re.Match[str]) -> _Extent:
    """For a pattern with one group in each alternative: where the group that matched stands."""
    group = match.lastindex or 0
    return _Extent(match.start(group), match.end(group))


def _written_out(text: str, start: int, end: int, name: str) -> Iterator[Secret]:
    """The parts of a secret value that stand in the text, and do not come from a variable."""
    if scheme := re.compile(_SCHEME).match(text, start, end):
        start = scheme.end()
    value = text[start:end]
    for variable in variables_in(value):
        default = variable.default
        if default and UNKNOWN not in blank_references(default) and not _only_says_where(default):
            default_end = start + variable.offset + len(variable.written) - len("}")
            yield Secret(default_end - len(default), default_end, _looks_real(default, name), name)
    blanked = blank_references(value)
    if UNKNOWN in blanked:
        is_a_cache_key = name == "key" and not any(map(str.isdigit, blanked))
        if re.search(_LONG_WRITTEN_PART, blanked) and not is_a_cache_key:
            yield Secret(start, end, certain=False)
    elif value.strip() and value.lower() not in _NOT_A_VALUE and not _only_says_where(value):
        yield Secret(start, end, _looks_real(value, name), name)


def _only_says_where(value: str) -> bool:
    """As `./keys/deploy.pem` does, and the `$(openssl` of a script."""
    is_a_path = re.match(_PATH_OR_URL, value) and "://" not in value
    is_a_file = is_a_path and re.search(_FILE_EXTENSION, value)
    return bool(is_a_file or re.fullmatch(r"\$\([a-z]+", value))


def _looks_real(value: str, name: str) -> bool:
    if _points_elsewhere(value) or placeholder_in(value):
        return False
    if has_password_word(name):
        return len(value) >= 4 and value.lower() not in _NOT_A_VALUE | _SAMPLE_PASSWORDS
    if has_secret_word(name):
        return len(value) >= 8 and not re.fullmatch(_NAME_OF_A_MODE, value)
    # The name is as vague as `key`, so the value itself must look random.
    return len(value) >= 16 and " " not in value and any(map(str.isdigit, value))


def _points_elsewhere(value: str) -> bool:
    """Whether the value only says where the secret is: in a variable, a file or a command."""
    is_variable = re.fullmatch(_VARIABLE_NAME, value) and is_secret_name(value)
    is_location = re.match(_PATH_OR_URL, value) or re.search(_FILE_EXTENSION, value)
    is_command = value.startswith("$(")
    return bool(is_variable or is_location or is_command)
