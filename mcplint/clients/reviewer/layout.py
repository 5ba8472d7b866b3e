"""Rearranges a settings file into what gitlab-reviewer makes of it, and finds what it passes by."""

from collections.abc import Iterator

from mcplint.base.words import closest, quote
from mcplint.clients.reviewer.decoding import SECTIONS
from mcplint.clients.reviewer.dotted_keys import Replacement, Splitter, with_entries
from mcplint.clients.reviewer.merging import Spellings
from mcplint.formats.server_keys import holds_servers, names_servers, under_wrong_key
from mcplint.model.client import Client
from mcplint.model.faults import Fault
from mcplint.model.violations import Misplaced
from mcplint.syntax.outline import holds_anchor
from mcplint.syntax.tree import Entry, Mapping, Node, entries_of

_PROJECT_PREFIX = "projects."
_GLOBAL_PLACE = "review.mcp_servers"
_PROJECT_PLACE = "projects.<full/path>.review.mcp_servers"


def arranged(root: Node, only: list[str] | None, splitter: Splitter, spellings: Spellings) -> Node:
    """The file with its projects' dotted keys split, and its servers' fields in lower case.

    `only` names the projects to keep.
    """
    if not isinstance(root, Mapping):
        return root
    entries = dict(root.entries)
    if review := entries.get("review"):
        entries["review"] = Entry(review.key, _with_lower_case_fields(review.value, spellings))

    projects = dict(root.entries_at("projects"))
    for name, (_, section) in root.entries_at("projects").items():
        projects = dict(_nested_projects(name, section)) | projects
    holder = entries.get("projects")
    for name, entry in root.entries.items():
        # gitlab-reviewer looks a project up by this very text, so it finds one here too.
        if name.startswith(_PROJECT_PREFIX) and entry.value.get("review"):
            projects[name.removeprefix(_PROJECT_PREFIX)] = entries.pop(name)
            holder = holder or entry
    if holder and projects:
        kept = {
            name: Entry(key, _project(section, splitter, spellings))
            for name, (key, section) in projects.items()
            if only is None or name in only
        }
        entries["projects"] = Entry(holder.key, with_entries(holder.value, kept))
    return with_entries(root, entries)


def _nested_projects(name: str, section: Node) -> Iterator[tuple[str, Entry]]:
    """gitlab-reviewer splits a project's name at its dots, so `a/b: {c: ...}` is `a/b.c`.

    One that holds servers is left out, as `misplaced_servers` makes it an error.
    """
    for part, entry in entries_of(section).items():
        if part not in SECTIONS and not holds_servers(entry.value):
            if entry.value.entries_at("review") and not holds_anchor(*entry):
                yield f"{name}.{part}", entry
            yield from _nested_projects(f"{name}.{part}", entry.value)


def _project(section: Node, splitter: Splitter, spellings: Spellings) -> Node:
    if not isinstance(section, Mapping):
        return section
    entries = dict(section.entries)
    for name in SECTIONS.keys() & entries.keys():
        key, written = entries[name]
        value = splitter.split(written)
        if name == "review":
            value = _with_lower_case_fields(value, spellings)
        entries[name] = Entry(key, value)
    return section if entries == section.entries else with_entries(section, entries)


def _with_lower_case_fields(review: Node, spellings: Spellings) -> Node:
    written = review.entries_at("mcp_servers")
    servers = {
        name: Entry(key, spellings.lowered(body) if isinstance(body, Mapping) else body)
        for name, (key, body) in written.items()
    }
    if servers == written:
        return review
    key, old = entries_of(review)["mcp_servers"]
    new = with_entries(old, servers, Replacement if isinstance(old, Replacement) else Mapping)
    return with_entries(review, entries_of(review) | {"mcp_servers": Entry(key, new)})


def misplaced_servers(section: Node, is_global: bool, client: Client) -> Iterator[Misplaced]:
    """`section` is the whole file, or what stands under a project's path."""
    own_keys = ["review", "projects"] if is_global else ["review"]
    place = _GLOBAL_PLACE if is_global else _PROJECT_PLACE
    for name, (key, value) in entries_of(section).items():
        if name in own_keys:
            continue
        has_servers = _is_about_servers(name) or holds_servers(value)
        if has_servers and not holds_anchor(key, value):
            yield under_wrong_key(key, section, closest(name, own_keys) or place, client)
    if review := section.get("review"):
        for name, (key, _) in entries_of(review).items():
            if name != "mcp_servers" and _is_about_servers(name):
                right = place if "." in name else "mcp_servers"
                yield under_wrong_key(key, review, right, client)


def _is_about_servers(key: str) -> bool:
    return names_servers(key) or "mcp_servers" in key.split(".")


def unread_settings(section: Node, is_global: bool) -> Iterator[Fault]:
    """Those beside the servers."""
    keys = [entry.key for name, entry in entries_of(section).items() if name.startswith("review.")]
    if is_global:
        keys += [key for key, _ in section.entries_at("review").values() if "." in key.text]
    for key in keys:
        if not _is_about_servers(key.text):
            message = f"gitlab-reviewer does not split {quote(key.text)} at its dots here"
            yield Fault(key.span, message, "write each part as a key of its own")
    for rest, (key, _) in [] if is_global else _nested_projects("", section):
        message = f"these settings are for another project, whose name ends in {quote(rest)}"
        yield Fault(key.span, message, "write the project's whole path as one key")
    bedrock = entries_of(section).get("bedrock")
    if bedrock and not is_global:
        message = "gitlab-reviewer ignores a project's `bedrock`, and uses the global one"
        yield Fault(bedrock.key.span, message, "remove it, or use another settings file")
