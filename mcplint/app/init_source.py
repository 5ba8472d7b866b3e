"""Where a repository's hook and CI job get mcplint from."""

import json
import os
import re
from importlib import metadata
from typing import NamedTuple

from mcplint.base.errors import CannotProceed

# https://host/a.git@v1, git@host:a.git@v1 or /srv/a@v1
_URL_AND_REF = (
    r"(?:git\+)?(?P<url>(?:\w+://(?:[\w.-]+@)?[\w.:-]*/|[\w.-]+@[\w.-]+:|\.*/)[\w./~%+-]+)"
    r"@(?P<ref>\w[\w./+-]*)"
)
_WITH_A_LOGIN = r"(?:git\+)?https?://[^/]*@"
_ON_GITHUB = r"(?:\w+://)?(?:git@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"


class Source(NamedTuple):
    url: str
    ref: str

    @property
    def is_local(self) -> bool:
        return self.url.startswith(("/", "file:"))

    @property
    def action(self) -> str | None:
        """What a workflow `uses`. GitHub takes actions only from its own host."""
        match = re.fullmatch(_ON_GITHUB, self.url)
        return f"{match[1]}@{self.ref}" if match else None

    @property
    def for_pip(self) -> str:
        if self.url.startswith("/"):
            return f"git+file://{self.url}@{self.ref}"
        url = self.url if "://" in self.url else "ssh://" + self.url.replace(":", "/", 1)
        return f"git+{url}@{self.ref}"


def source_of(given: str | None) -> Source:
    """By default, the git URL from which this copy was installed."""
    text = given or _installed_from()
    if text is None:
        raise CannotProceed(
            "this copy was not installed from a git URL, so the hook and the CI job would not know "
            "where to get mcplint. Pass --source URL@COMMIT, with mcplint's repository."
        )
    if re.match(_WITH_A_LOGIN, text):
        raise CannotProceed("the source is written to files, so pass a --source without a login.")
    match = re.fullmatch(_URL_AND_REF, text)
    if match is None:
        raise CannotProceed("--source takes URL@REF, as in https://example.com/mcplint.git@v1.")
    url = match["url"]
    return Source(os.path.abspath(url) if url.startswith(".") else url, match["ref"])


def _installed_from() -> str | None:
    """Installers record this, as PEP 610 describes."""
    try:
        record = json.loads(metadata.distribution("mcplint").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    version = record.get("vcs_info", {})
    return f"{record['url']}@{version['commit_id']}" if version.get("vcs") == "git" else None
