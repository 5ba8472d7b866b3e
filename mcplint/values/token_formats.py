"""Credentials that can be told by their form alone: issued tokens and private keys."""

import re

# Issuers' prefixes, and what follows them. `eyJ` starts a JSON Web Token.
_TOKENS = {
    "ghp_ gho_ ghu_ ghs_ ghr_": r"[A-Za-z0-9]{20,}",
    "github_pat_": r"\w{20,}",
    "glpat- gldt- glrt- glptt- glcbt- gloas- glsa_": r"[\w.-]{19,}\w",
    "sk-": r"(?:ant-[\w-]{16,}|(?=[\w-]{0,40}[0-9A-Z])[\w-]{24,})",
    "sk_live_ sk_test_ rk_live_": r"[A-Za-z0-9]{16,}",
    "xoxa- xoxb- xoxc- xoxd- xoxp- xoxr- xoxs- xapp-": r"[A-Za-z0-9%-]{10,}",
    "AKIA ASIA": r"[A-Z0-9]{16}",
    "AIza": r"[\w-]{30,}",
    "hf_ npm_ ntn_ sbp_ gsk_ lin_api_ dop_v1_": r"[A-Za-z0-9]{30,}",
    "figd_ sntrys_ sntryu_ ATATT tvly- pplx- ctx7sk- pypi-AgE": r"[\w=-]{24,}",
    "hooks.slack.com/services/": r"[A-Z0-9]{8,12}/[A-Z0-9]{8,12}/\w{20,}",
    "eyJ": r"(?<![_-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
}
# -----BEGIN RSA PRIVATE KEY----- with the lines of base64 after it, and its END line if it has one.
# Its line ends may be escaped, or folded into spaces. Prose that mentions the first line is no key.
_LINE_END = r"[ \t]*+(?:[\r\n]|\\+[nr])++[ \t]*+"
_WHOLE_LINE = rf"{_LINE_END}[A-Za-z0-9+/=]++(?![ \t]*[\w,])"
_LONG_WORD = r"(?:\s|\\+[nr])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): [\w,-]++)"
_END_OF_A_KEY = r"(?:[ \t]*+[A-Za-z0-9+/=]++)?(?:\s|\\+[nr])*+-----END [A-Z ]{0,32}-----"
_PRIVATE_KEY = (
    rf"-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY-----(?:{_LONG_WORD}|{_WHOLE_LINE})*+"
    rf"(?:{_END_OF_A_KEY}|(?<!-))"
)

_SHORTEST_RANDOM = 16
# One token, or several parted by commas
_TOKEN_CHARACTERS = r"[A-Za-z0-9][\w+/=.~%,-]*"
# What is rare in names, and how many it takes: a digit beside a letter, and a lone capital.
_SIGNS_OF_CHANCE = {r"[A-Za-z]\d|\d[A-Za-z]": 2, r"[a-z][A-Z](?![a-z]{2})": 3}


def _any_of(prefixes: str) -> str:
    return "|".join(prefixes.split())


_ANY_TOKEN = "|".join(f"(?:{_any_of(prefixes)}){rest}" for prefixes, rest in _TOKENS.items())
_TOKEN_OR_KEY = f"(?<![A-Za-z0-9])(?:{_ANY_TOKEN})|{_PRIVATE_KEY}"
# Most text has none of the prefixes, and this is far quicker to compile and to search for.
_CLUE = re.compile("|".join(map(_any_of, _TOKENS)) + "|PRIVATE KEY")


def looks_random(text: str) -> bool:
    """Whether a machine made it up, unlike `deploy-bot-2024`, `Jenkins01` or `team/db-login`."""
    if len(text) < _SHORTEST_RANDOM or not re.fullmatch(_TOKEN_CHARACTERS, text):
        return False
    is_a_variable_name = "_" in text and text.isupper()
    if is_a_variable_name:
        return False
    return any(len(re.findall(sign, text)) >= least for sign, least in _SIGNS_OF_CHANCE.items())


def find_tokens_and_keys(text: str) -> list[re.Match[str]]:
    if not _CLUE.search(text):
        return []
    return list(re.finditer(_TOKEN_OR_KEY, text))
