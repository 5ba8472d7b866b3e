"""Masks known secrets, and evident ones, in any text."""

import json
import re
from collections.abc import Collection, Iterable, Mapping

from mcplint.base.terminal import all_visible
from mcplint.values.credentials import evident_secrets, secrets_in
from mcplint.values.headers import header_values
from mcplint.values.sample_values import placeholder_in
from mcplint.values.token_formats import looks_random
from mcplint.values.variables import UNKNOWN, blank_references

MASK = "[redacted]"
Range = tuple[int, int]

_SHORTEST = 4
"""A shorter secret is masked where it is set, and not sought in other text."""
_SHORTEST_HEADER = 8
_SHORTEST_UNNAMED = 8
_LONG_SECRET = 40
"""From this length on, a secret counts even if a part of it reads like a placeholder."""
# postgres, or any text of up to seven characters
_ORDINARY_WORD = r"[a-z_-]+|.{,7}"
"""A secret that ordinary text may hold by chance. It is only sought as a whole word."""
# The `test` of POSTGRES_PASSWORD=test, which would be masked wherever a server says it
_SHORT_WORD = r"[a-z]{,10}"
# read, true or 2, and also ${TOKEN}
_WORD_OR_NUMBER = r"[a-z_-]+|[\d.]+|\$\{[\w:]+\}"
_LETTER_BESIDE_DIGIT = r"[A-Za-z]\d|\d[A-Za-z]"
_AFTER_THE_HOST = r"(?s)\w+://[^/?#]*(.*)"
_PIECE_OF_A_URL = r"[^/?#&=]+"
# application/json, text/event-stream
_MEDIA_TYPES = r"(?:(?:application|text)/[a-z.+-]+(?:, *|$))+"


class Redactor:
    def __init__(self, public: Collection[str] = ()) -> None:
        self._public = public
        """Words that the file shows anyway. Masking them would only give a weak password away."""
        # By their endings, so that a short text is not searched for each of many secrets.
        self._known: dict[str, set[str]] = {}
        self._lengths: set[int] = set()
        self._arguments: dict[str, list[Range]] = {}
        """Whole arguments with what to mask in them, for when one is shown without its flag."""

    def learn(self, secret: str) -> None:
        secret = secret.strip()
        if _is_sample(secret) or secret in self._public or len(secret) < _SHORTEST:
            return
        for form in _forms_of(secret):
            if len(form) >= _SHORTEST:
                ending = form[-_SHORTEST:]
                self._known.setdefault(ending, set()).add(form)
                self._lengths.add(len(form))

    def learn_setting(self, name: str, value: str) -> None:
        for secret in secrets_in(value, name):
            self.learn(value[secret.start : secret.end])
        for start, end in header_values(value, name):
            self._learn_header_value(value[start:end])

    def learn_environment(self, environ: Mapping[str, str]) -> None:
        for name, value in environ.items():
            if not re.fullmatch(_SHORT_WORD, value):
                self.learn_setting(name, value)
            is_a_webhook = "hook" in name.lower()  # its whole path is the credential
            if url := re.fullmatch(_AFTER_THE_HOST, value):
                self.learn_keys_in(value)
                self.learn(url[1] if is_a_webhook else "")
            elif looks_random(value):
                self.learn(value)

    def learn_keys_in(self, value: str) -> None:
        """For a value whose name gives nothing away: all of it, or the pieces of a URL's path."""
        url = re.fullmatch(_AFTER_THE_HOST, value)
        for piece in re.findall(_PIECE_OF_A_URL, url[1]) if url else [value]:
            is_no_word = re.search(_LETTER_BESIDE_DIGIT, piece) or looks_random(piece)
            if len(piece) >= _SHORTEST_UNNAMED and is_no_word:
                self.learn(piece)

    def learn_argument(self, name: str, argument: str) -> None:
        if found := hidden_ranges(argument, name):
            self.learn_setting(name, argument)
            if not _is_sample(argument) and not re.fullmatch(_WORD_OR_NUMBER, argument):
                self._arguments[argument] = found

    def learn_header(self, name: str, value: str) -> None:
        self.learn_setting(name, value)
        self._learn_header_value(value)

    def _learn_header_value(self, value: str) -> None:
        is_literal = len(value) >= _SHORTEST_HEADER and UNKNOWN not in blank_references(value)
        if is_literal and not re.fullmatch(_MEDIA_TYPES, value):
            self.learn(value)

    def adopt(self, other: "Redactor") -> None:
        # A new table, as other threads may be reading the old one.
        known = dict(self._known)
        for ending, secrets in other._known.items():
            known[ending] = known.get(ending, set()) | secrets
        self._lengths = self._lengths | other._lengths
        self._known = known
        self._arguments = self._arguments | other._arguments

    def ranges(self, text: str) -> list[Range]:
        found = [(secret.start, secret.end) for secret in evident_secrets(text)]
        return found + self.known_ranges(text)

    def known_ranges(self, text: str) -> list[Range]:
        found = self._find_known(text)
        # Each level of JSON around a secret adds backslashes, so it is also sought without any.
        if "\\" in text and (escaped := self._find_known(text.replace("\\", ""))):
            offsets = [index for index, character in enumerate(text) if character != "\\"]
            found += [(offsets[start], offsets[end - 1] + 1) for start, end in escaped]
        return found

    def text(self, text: str) -> str:
        return mask(text, self.ranges(text))

    def strangers_text(self, text: str) -> str:
        """A mask must not hide that the text has invisible characters, so those come after it."""
        pieces = []
        position = 0
        for start, end in merged(self.ranges(text)):
            unseen = [c for c in text[start:end] if not c.isspace() and all_visible(c) != c]
            pieces += [text[position:start], MASK, *unseen]
            position = end
        return "".join(pieces) + text[position:]

    def setting(self, name: str, value: str) -> str:
        """Mask a value that has a key or a flag, which may mark it as secret."""
        named = hidden_ranges(value, name) + self._arguments.get(value, [])
        return mask(value, named + self.ranges(value))

    def _find_known(self, text: str) -> list[Range]:
        found: list[Range] = []
        endings: Iterable[str] = self._known
        if len(self._known) > len(text):
            endings = {text[i : i + _SHORTEST] for i in range(len(text))} & self._known.keys()
        for ending in endings:
            if ending in text:
                for secret in self._sought_by(ending, text):
                    found += _occurrences(text, secret)
        return found

    def _sought_by(self, ending: str, text: str) -> set[str]:
        """Where many secrets share an ending, only those that stand before it in the text."""
        secrets = self._known[ending]
        if len(secrets) <= text.count(ending) * len(self._lengths):
            return secrets
        places = re.finditer(f"(?={re.escape(ending)})", text)
        ends = [place.start() + _SHORTEST for place in places]
        return secrets & {text[max(end - n, 0) : end] for end in ends for n in self._lengths}


def hidden_ranges(value: str, name: str = "") -> list[Range]:
    """What a value and its name give away by themselves: credentials, and headers' values."""
    secrets = [(secret.start, secret.end) for secret in secrets_in(value, name)]
    return secrets + header_values(value, name)


def merged(ranges: Iterable[Range]) -> list[Range]:
    """In order, with those that touch joined."""
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result:
            last_start, last_end = result[-1]
            if start <= last_end:
                result[-1] = (last_start, max(end, last_end))
                continue
        if start < end:
            result.append((start, end))
    return result


def mask(text: str, ranges: Iterable[Range]) -> str:
    pieces = []
    position = 0
    for start, end in merged(ranges):
        pieces += [text[position:start], MASK]
        position = end
    return "".join(pieces) + text[position:]


def _is_sample(secret: str) -> bool:
    if len(secret) >= _LONG_SECRET:
        return False
    return secret == "password" or placeholder_in(secret)


def _forms_of(secret: str) -> list[str]:
    """The secret itself, and as JSON writes it, less the quotes and the backslashes."""
    forms = [secret]
    for ensure_ascii in (True, False):
        quoted = json.dumps(secret, ensure_ascii=ensure_ascii)
        forms.append(quoted[1:-1].replace("\\", ""))
    return forms


def _occurrences(text: str, secret: str) -> Iterable[Range]:
    start = text.find(secret)
    while start >= 0:
        end = start + len(secret)
        is_chance = _is_inside_a_word(text, start, end) and re.fullmatch(_ORDINARY_WORD, secret)
        if not is_chance:
            yield start, end
        start = text.find(secret, end)


def _is_inside_a_word(text: str, start: int, end: int) -> bool:
    follows_an_escape = text.endswith(("\\n", "\\t"), 0, start)
    before = "" if follows_an_escape else text[start - 1 : start]
    after = text[end : end + 1]
    return bool(re.search(r"\w", before + after))
