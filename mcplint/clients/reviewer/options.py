"""The keys of `review` beside its servers."""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.clients.reviewer.decoding import is_duration, is_on, seconds
from mcplint.clients.reviewer.merging import merge
from mcplint.model.faults import Fault, Related
from mcplint.model.session import ReviewOptions
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, entries_of, scalars_of

_NEVER_EMPTIED = ("allowed_domains", "allowed_commands")
"""Where a project leaves one of these empty, the launcher falls back to the global list."""


def own_settings(section: Node) -> dict[str, Entry]:
    entries = section.entries_at("review").items()
    return {name: entry for name, entry in entries if name != "mcp_servers"}


def project_settings(shared: Mapping, section: Node) -> Mapping:
    own = own_settings(section)
    for name in _emptied_lists(shared, own):
        del own[name]
    if "model" in own and own["model"].value.value in ("", None):  # the launcher falls back too
        del own["model"]
    return Mapping.of(shared.source, merge(shared.entries, own)) if own else shared


def lists_that_come_back(shared: Mapping, section: Node) -> Iterator[Fault]:
    own = own_settings(section)
    for name in _emptied_lists(shared, own):
        yield Fault(
            own[name].key.span,
            f"an empty `{name}` gives this project the global list",
            "move the global list to the projects that need it",
            related=(Related(shared.entries[name].key.span, "this applies"),),
        )


def _emptied_lists(shared: Mapping, own: dict[str, Entry]) -> list[str]:
    return [
        name
        for name in _NEVER_EMPTIED
        if name in own and own[name].value.value in ([], None) and shared.items_at(name)
    ]


def options_of(settings: Mapping, root: Node, is_global: bool) -> ReviewOptions:
    uses_bedrock = settings.text_at("provider") == "bedrock"
    return ReviewOptions(
        is_global=is_global,
        domains=scalars_of(settings.get("allowed_domains")),
        commands=scalars_of(settings.get("allowed_commands")),
        env=_texts(settings.get("env")),
        use_agents=is_on(settings.scalar("use_agents")),
        bare=is_on(settings.scalar("bare")),
        max_budget_usd=settings.text_at("max_budget_usd"),
        claude_path=settings.text_at("claude_path"),
        bedrock=_bedrock(root) if uses_bedrock else None,
        instructions=settings.text_at("instructions") or "",
        instructions_file=settings.text_at("instructions_file"),
        settings=settings.entries,
    )


def with_provider(settings: Mapping, root: Node) -> dict[str, Entry]:
    """The section `bedrock` counts only for a review that uses it."""
    bedrock = entries_of(root).get("bedrock") if settings.text_at("provider") == "bedrock" else None
    return settings.entries | ({"bedrock": bedrock} if bedrock else {})


def _bedrock(root: Node) -> dict[str, str]:
    section = root.get("bedrock")
    values = {name: section.text_at(name) for name in ("region", "profile")} if section else {}
    return {name: text for name, text in values.items() if text}


def _texts(node: Node | None) -> dict[str, str]:
    entries = entries_of(node).items()
    return {name: value.text for name, (_, value) in entries if isinstance(value, Scalar)}


def refused_at_the_start(root: Node) -> Iterator[Fault]:
    """The global settings with which gitlab-reviewer does not start."""
    for name, (key, value) in entries_of(root).items():
        if name in ("review", "publish") and value.value is None:
            message = f"gitlab-reviewer does not start if the global `{name}` has no value"
            yield Fault(key.span, message, f"remove the line, or write `{name}: {{}}`")
    settings = Mapping.of(root.source, own_settings(root))
    provider, timeout = settings.scalar("provider"), settings.scalar("timeout")
    if provider and provider.text not in ("anthropic", "bedrock"):
        message = f"gitlab-reviewer does not start with the provider {quote(provider.text)}"
        yield Fault(provider.span, message, "write `anthropic` or `bedrock`")
    if timeout and seconds(timeout.text) and not is_duration(timeout):
        message = "gitlab-reviewer cannot read this `timeout`, and does not start"
        yield Fault(timeout.span, message, "write a duration of under 292 years, such as `10m`")
