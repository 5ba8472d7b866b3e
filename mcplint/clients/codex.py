"""Codex."""

from collections.abc import Iterator

from mcplint.base.paths import join
from mcplint.clients.claude_cli import ONLY_PLAIN_CHARACTERS, PLAIN_NAME
from mcplint.clients.codex_rules import rules_in
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    DECIDES_CALLS,
    DENY,
    DESCRIPTIONS,
    DOCS,
    NO_SANDBOX,
    OPENS,
    RAN,
    SECOND_HAND,
    VARIABLES,
    allows,
    harmless,
    hooks,
    listed_tools,
    nobody_is_asked,
    offered_tools,
    risky,
    rules,
    runs,
    runs_each,
    scale,
    second_hand,
    when_set_to,
)
from mcplint.formats.settings_file import settings_file
from mcplint.model.calls import (
    BASH,
    EDIT,
    EVERYTHING,
    FETCH,
    READ,
    WRITE,
    Call,
    server_call,
    starting_with,
)
from mcplint.model.client import (
    Client,
    Environment,
    Examples,
    Fields,
    NamePattern,
    Names,
    Parsing,
    Permissions,
    Starting,
    Switch,
    Transports,
    Variables,
)
from mcplint.model.decisions import Answer, Decision, Place, Rules, each_part
from mcplint.model.grants import Grant, Scale, Written, rule
from mcplint.model.session import Session
from mcplint.values.patterns import literal

_APPROVAL = Scale((("prompt",), ("writes", "auto"), ("approve",)), usual="auto")
_POLICY = Scale((("untrusted",), ("on-request",), ("on-failure", "never")), usual="on-request")
SANDBOX = Scale((("read-only",), ("workspace-write",), ("danger-full-access",)), usual="read-only")
_EVENTS = """SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse
    PreCompact PostCompact SubagentStart SubagentStop Stop"""
_FOR_ONE_TOOL, _FULL_ACCESS = 1, 2
"""Their priorities over a server's default."""


def _for_a_server(written: Written) -> Iterator[Grant]:
    if effect := {"approve": ALLOW, "prompt": ASK}.get(written.text):
        yield rule(effect, written.key, server_call(written.server))


def _for_one_tool(written: Written) -> Iterator[Grant]:
    """With `auto` or `writes`, a tool that calls itself read-only runs without asking."""
    tool = server_call(written.server, literal(written.keys[-2]))
    effect = ALLOW if written.text == "approve" else ASK
    yield rule(effect, written.key, tool)._replace(priority=_FOR_ONE_TOOL)
    if written.text in ("auto", "writes"):
        yield rule(ALLOW, written.key, tool)._replace(
            priority=_FOR_ONE_TOOL + 0.5, is_certain=False
        )


def _outside_the_sandbox(written: Written) -> Iterator[Grant]:
    policy = written.siblings.get("approval_policy")
    if written.text == "read-only":
        yield rule(ASK, written.key, Call(EDIT), Call(WRITE), scope=EDIT)
    elif written.text == "danger-full-access" and policy and policy.value.value == "never":
        yield rule(ALLOW, written.key, EVERYTHING)._replace(priority=_FULL_ACCESS)
    elif written.text == "danger-full-access":
        yield rule(ALLOW, written.key, Call(BASH))
        yield rule(ALLOW, written.key, Call(EDIT), Call(WRITE), scope=EDIT)


def _in_force(session: Session, grants: list[Grant]) -> list[Grant]:
    never = [each for each in grants if (each.keys, each.scope) == (("approval_policy",), "never")]
    return grants + [nobody_is_asked(each.node) for each in never]


def _answer(rules: Rules, call: Call, place: Place) -> Answer:
    """What stays inside its sandbox needs no approval."""
    answer = each_part(rules, call, place)
    is_an_edit_inside = call.tool in (EDIT, WRITE) and place.is_inside(call.argument)
    if answer.decision is Decision.UNLISTED and (call.tool in (BASH, READ) or is_an_edit_inside):
        return Answer(Decision.ALLOWED, note="it runs in Codex's sandbox")
    return answer


_PERMISSIONS = Permissions(
    keys={
        "approval_policy": scale(_POLICY, RAN),
        "sandbox_mode": risky(
            scale(SANDBOX, RAN, also=_outside_the_sandbox), "danger-full-access", NO_SANDBOX
        ),
        "sandbox_workspace_write": {
            "network_access": scale(OPENS, DOCS, also=when_set_to("true", Call(BASH), Call(FETCH))),
            "writable_roots": allows("write", DOCS),
        },
        "approvals_reviewer": DECIDES_CALLS,
        "default_permissions": DECIDES_CALLS,
        "hooks": hooks(DOCS, are_grouped=True, guards={"PermissionRequest": 1.5}, events=_EVENTS),
        "notify": runs("a turn ends", DOCS),
        "shell_environment_policy": {"set": VARIABLES},
        **harmless(
            """model model_reasoning_* model_verbosity model_context_window review_model personality
            model_auto_compact_token_limit plan_mode_reasoning_effort service_tier instructions
            developer_instructions compact_prompt project_doc_* hide_agent_reasoning tui
            show_raw_agent_reasoning file_opener tool_output_token_limit"""
        ),
    },
    server_keys={
        "enabled_tools": offered_tools(RAN),
        "disabled_tools": listed_tools(DENY, RAN),
        "default_tools_approval_mode": scale(_APPROVAL, RAN, also=_for_a_server),
        "tools": {"*": {"approval_mode": scale(_APPROVAL, RAN, also=_for_one_tool)}},
    },
    tools_key="enabled_tools",
    in_force=_in_force,
    answer=_answer,
    examples=Examples("a `prefix_rule` in `.codex/rules`, and keep the sandbox"),
)
CONFIG = Format(
    kind="codex",
    paths=(".codex/config.toml",),
    user_paths=(
        *("~/.codex/config.toml", "$CODEX_HOME/config.toml"),
        *("/etc/codex/config.toml", "/etc/codex/managed_config.toml"),
    ),
    read=client_file.read,
    syntax="toml",
    servers_key="mcp_servers",
    schema_file="codex.json",
    holds_other_settings=True,
    basis="Measured on 0.177.3 with `codex mcp get` and `codex mcp add`, and its `mcp_types.rs`.",
    client=Client(
        name="Codex",
        environment=Environment(helper_passes="http_headers_helper_env_vars"),
        parsing=Parsing(
            whole_numbers=(
                "startup_timeout_ms",
                "tool_input_schema_max_bytes",
                "oauth.callback_port",
            )
        ),
        names=Names(
            patterns=(
                NamePattern(
                    r"[a-zA-Z0-9_:@/.-]+",
                    "error",
                    "may hold only letters, digits and `_ - . / @ :`",
                ),
                NamePattern(
                    PLAIN_NAME,
                    "warning",
                    f"is refused by older versions of Codex, where it {ONLY_PLAIN_CHARACTERS}",
                ),
            )
        ),
        fields=Fields(
            headers="http_headers",
            header_helper="http_headers_helper",
            other_values=("cwd", "bearer_token", "oauth"),
            variable_names=("env_vars", "bearer_token_env_var", "env_http_headers"),
            in_milliseconds=("startup_timeout_ms",),
            in_seconds=("startup_timeout_sec", "tool_timeout_sec"),
            off_switch=Switch("enabled", "false"),
        ),
        transports=Transports(
            local_types=(),
            remote_types=(),
            http_only_keys=("url",),
            local_only=("args", "env", "env_vars", "cwd"),
            remote_only=(
                "bearer_token_env_var",
                "http_headers",
                "env_http_headers",
                "http_headers_helper",
                "http_headers_helper_env_vars",
                "oauth",
                "oauth_resource",
                "auth",
            ),
            empty_counts_as_set=True,
            may_stand_alone=frozenset(
                {
                    "enabled",
                    "required",
                    "enabled_tools",
                    "disabled_tools",
                    "tools",
                    "startup_timeout_sec",
                    "tool_timeout_sec",
                    "default_tools_approval_mode",
                }
            ),
        ),
        variables=Variables(
            alternative="pass the value by name, in `env_vars`, `bearer_token_env_var` or "
            "`env_http_headers`"
        ),
        starting=Starting(is_shared=True),
        permissions=_PERMISSIONS,
    ),
)


_OF_AN_AGENT = _PERMISSIONS._replace(
    keys={**second_hand(_PERMISSIONS.keys), **DESCRIPTIONS, **harmless("nickname_candidates")},
    ends_with_its_file=True,
)
_OTHER_FILES = (
    CONFIG._replace(
        kind="codex-agent",
        paths=(".codex/agents/**/*.toml",),
        user_paths=(),
        basis="Second-hand: it has the keys of `config.toml`.",
        client=CONFIG.client._replace(role="agent", permissions=_OF_AN_AGENT, is_second_hand=True),
    ),
    settings_file(
        "codex-hooks",
        "Codex",
        "hooks",
        (".codex/hooks.json",),
        {"hooks": _PERMISSIONS.keys["hooks"]},
        "Its documentation and source.",
    ),
    settings_file(
        "codex-rules",
        "Codex",
        "rules",
        (".codex/rules/*.rules",),
        {
            "allow": rules(ALLOW, starting_with, RAN),
            "prompt": rules(ASK, starting_with, DOCS),
            "forbidden": rules(DENY, starting_with, RAN),
            "program": DECIDES_CALLS._replace(stands_for="a program that makes rules"),
        },
        "Its documentation, and measured on 0.177.3.",
        syntax="text",
        settings_of=rules_in,
    ),
    settings_file(
        "codex-environment",
        "Codex",
        "environment",
        (".codex/environments/*.toml",),
        {
            "setup": {"script": runs_each("a worktree is made", SECOND_HAND)},
            "cleanup": {"script": runs_each("a worktree is removed", SECOND_HAND)},
            **harmless("version name actions"),
        },
        "Second-hand.",
        syntax="toml",
    ),
    settings_file(
        "codex-skill",
        "Codex",
        "skill",
        ("agents/openai.yaml",),
        harmless("interface policy"),
        "Its documentation.",
        syntax="yaml",
    )._replace(is_in_place=lambda workspace, path: workspace.exists(join(path, "../../SKILL.md"))),
)
FORMATS = (CONFIG, *_OTHER_FILES)
