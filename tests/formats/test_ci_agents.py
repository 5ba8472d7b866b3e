"""What `check` and `grants` make of the agents in workflows and pipelines."""

import json
import subprocess
import sys

import pytest
from support.jobs import DOCS, GITLAB, WORKFLOW, action, config, gemini, workflow
from support.project import TOKEN

from mcplint import api

UNTYPED = {"url": "https://docs.example.com/mcp"}
HEAD = "on: push\njobs:\n  agent:\n    runs-on: ubuntu-latest\n    steps:\n"
USES = f"{HEAD}      - uses: anthropics/claude-code-action@v1\n        with:\n"


def reported(project, content=None, name=WORKFLOW):
    if content:
        project.write(name, content)
    return sorted(f"{each['severity']} {each['rule']}" for each in project.check())


def granted(project, content=None, name=WORKFLOW):
    """Each session's tools, in full."""
    if content:
        project.write(name, content)
    return [
        session["builtin_tools"]
        + [f"{server['name']}:{tool}" for server in session["servers"] for tool in server["tools"]]
        for session in api.grants(root=project.root)["sessions"]
    ]


def marked(project, rule):
    [finding] = [each for each in project.check() if each["rule"] == rule]
    line = project.read(finding["path"]).splitlines()[finding["line"] - 1]
    return line[finding["column"] - 1 : finding["end_column"] - 1]


# Places

TILDE = config(notes={"command": "~/notes"})


@pytest.mark.parametrize(
    "written",
    [
        f"|\n            --max-turns 3\n            # é\n            --mcp-config '{TILDE}'",
        f">-\n            --max-turns 3\n            --mcp-config\n            '{TILDE}'",
        json.dumps(f"--max-turns 3\n--mcp-config '{TILDE}'"),
        f"'--mcp-config ''{TILDE}'''",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_finding_points_into_inline_json(project, written, line_end):
    text = f"{USES}          claude_args: {written}\n"
    project.write(WORKFLOW, text.replace("\n", line_end).encode())
    assert marked(project, "tilde-path").strip('\\"') == "~/notes"


def test_a_syntax_error_is_at_its_own_line(project):
    settings = '|\n            {"env": {},\n             "model" "a"}\n'
    project.write(WORKFLOW, f"{USES}          settings: {settings}")
    assert project.found() == [f"syntax {WORKFLOW}:10"]


def test_a_comment_on_the_input_suppresses_what_is_inside(project):
    value = f"|  # mcplint: ignore[tilde-path]\n            --mcp-config '{TILDE}'\n"
    project.write(WORKFLOW, f"{USES}          claude_args: {value}")
    assert project.found() == []


def test_a_baseline_holds_when_the_step_moves_down(project):
    step = action(f"--mcp-config '{TILDE}'")
    project.write(WORKFLOW, workflow(step))
    assert project("check", "--write-baseline", "known.json").returncode == 0
    project.write(WORKFLOW, workflow("make", step))
    assert project.findings("--baseline", "known.json") == []


# Discovery


@pytest.mark.parametrize(
    "script",
    [
        "echo claude -p hello",
        "claude --version",
        "npm install -g @anthropic-ai/claude-code",
        "# claude -p hello\nmake",
        "cargo test -p claude -p other",
        "git commit -m 'claude -p'",
    ],
)
def test_a_workflow_with_no_agent_is_not_ours(project, script):
    project.write(WORKFLOW, workflow(script))
    assert api.check(root=project.root)["files"] == []


def test_other_jobs_are_neither_parsed_nor_import_a_reader(project):
    project.write(WORKFLOW, workflow("cat CLAUDE.md", {"uses": "./tools/build"}))
    project.write("tools/build/action.yml", {"runs": {"steps": [{"run": "make"}]}})
    project.write(GITLAB, {"include": "ci/build.yml"})
    project.write("ci/build.yml", {"build": {"script": ["make"]}})
    code = "import sys; from mcplint import api; api.check(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=project.root, capture_output=True)
    modules = done.stdout.decode().split()
    assert "mcplint.clients.ci" in modules
    loaded = [name for name in modules if name.startswith(("mcplint.clients.ci.", "yaml"))]
    assert loaded == ["mcplint.clients.ci.known_agents", "mcplint.clients.ci.keys"]


def test_a_broken_workflow_is_ours_only_if_it_names_an_agent(project):
    assert reported(project, f"{HEAD}      - run: [make") == []
    assert reported(project, f"{HEAD}      - run: [claude -p hello") == ["error syntax"]


def test_the_hook_checks_the_job_that_names_a_changed_file(repository):
    repository.write(GITLAB, {"review": {"script": "claude -p Go --settings ci/limits.json"}})
    repository.write("ci/limits.json", {})
    repository.commit()
    repository.write("ci/limits.json", {"permissions": {"deny": ["mcp__db__drop(*)"]}})
    repository.git("add", "--all")
    assert repository.findings("--changed") == ["invalid-grant ci/limits.json:4"]


# Scripts


@pytest.mark.parametrize(
    "script",
    [
        "claude -p Go --allowedTools Edit",
        "claude -p Go \\\n  --allowed-tools=Edit > out.txt",
        "git diff | timeout 60 claude --print --allowedTools 'Edit'",
        "npx -y @anthropic-ai/claude-code@2.1.0 -p Go --allowedTools Edit",
        'ANSWER=$(~/.local/bin/claude -p "$PROMPT" --allowedTools Edit)',
        'TOOLS=Edit\nif true; then claude -p Go --allowedTools "$TOOLS"; fi',
        "su agent -c 'claude -p Go --allowedTools Edit'",
        '"$AGENT" -p Go --allowedTools Edit',
        "claude -p --allowedTools Edit <<END\nDon't stop.\nEND",
        """claude -p Go --settings '{"permissions": {"allow": ["Edit"]}}'""",
    ],
)
def test_each_way_to_start_the_cli(project, script):
    assert granted(project, workflow(script)) == [["Edit"]]
    assert reported(project) == []


@pytest.mark.parametrize(
    "writing",
    [
        f"cat > /tmp/s.json <<'END'\n{config(docs=UNTYPED)}\nEND",
        f"cat <<END | tee /tmp/s.json\n{config(docs=UNTYPED)}\nEND",
        f"echo '{config(docs=UNTYPED)}' > /tmp/s.json",
    ],
)
def test_a_file_that_an_earlier_step_writes_out_is_read(project, writing):
    start = "claude -p Go --mcp-config /tmp/s.json --allowedTools mcp__docs__search"
    assert reported(project, workflow(writing, start)) == ["error transport"]


def test_a_text_that_may_stay_in_a_file_is_said_to_be_unread(project):
    first, second = (f"echo '{text}' > s.json" for text in (config(docs=DOCS), config()))
    start = "claude -p Go --mcp-config s.json"
    branches = f"if test -f a; then {first}; else {second}; fi"
    assert reported(project, workflow(first, second, start)) == []
    assert reported(project, workflow(branches, start)) == ["note unread-grant"]
    project.write("s.json", config(docs=DOCS))
    assert reported(project, workflow({"run": second, "if": "vars.A"}, start)) == [
        "note unread-grant"
    ]


def test_a_mode_that_may_not_be_written_hides_no_wider_one(project):
    def writes(mode, path):
        return f"echo '{json.dumps({'permissions': {'defaultMode': mode}})}' > {path}"

    project.write("mcplint.toml", '[policy]\nforbidden-tools = ["Bash(rm *)"]\n')
    wide = writes("bypassPermissions", "~/.claude/settings.json")
    narrow = {"run": writes("plan", ".claude/settings.json")}
    assert "error policy" not in reported(project, workflow(wide, narrow, "claude -p Go"))
    sometimes = narrow | {"if": "vars.A"}
    assert "error policy" in reported(project, workflow(wide, sometimes, "claude -p Go"))


def test_servers_that_the_cli_adds_count(project):
    add = "claude mcp add --transport http docs https://docs.example.com/mcp"
    assert granted(project, workflow(add, "claude -p Go --allowedTools mcp__docs")) == [["docs:*"]]


@pytest.mark.parametrize(("option", "tools"), [("", ["docs:*"]), ("--strict-mcp-config", [])])
def test_the_projects_servers_load_unless_ruled_out(project, option, tools):
    project.write(".mcp.json", config(docs=DOCS))
    assert granted(project, workflow(f"claude -p Go {option} --allowedTools mcp__docs"))[0] == tools


@pytest.mark.parametrize(
    ("earlier", "found"),
    [
        ({"uses": "actions/checkout@v4"}, "error missing-file"),
        ("npm install -g @anthropic-ai/claude-code", "error missing-file"),
        ("./prepare", "note unread-grant"),
        ("envsubst < servers.in > servers.json", "note unread-grant"),
    ],
)
def test_a_missing_file_is_an_error_unless_a_step_may_make_it(project, earlier, found):
    assert reported(project, workflow(earlier, "claude -p Go --mcp-config servers.json")) == [found]


def test_a_named_file_starts_from_the_scripts_folder(project):
    project.write("app/ci/servers.json", config(docs=UNTYPED))
    step = {"run": "cd ci && claude -p Go --mcp-config servers.json", "working-directory": "app"}
    project.write(WORKFLOW, workflow(step))
    assert project.found() == ["transport app/ci/servers.json:1"]


def test_a_prompt_after_a_list_is_swallowed(project):
    script = "claude -p --allowedTools Edit 'Fix the failing test'"
    assert reported(project, workflow(script)) == ["warning ignored-setting"]


def test_a_script_that_cannot_be_followed_is_said_so(project):
    script = "if ($a) { claude `\n -p Go `\n --allowedTools Edit"
    assert "note unread-grant" in reported(project, workflow(script))


# The actions


@pytest.mark.parametrize(
    ("step", "found"),
    [
        (action(f"--mcp-config {config(docs=DOCS)}"), ["error syntax"]),
        (action('--append-system-prompt "Use $BRANCH"'), ["warning ignored-setting"]),
        (action("--max-turns 3 # few\n--allowedTools Edit"), ["warning ignored-setting"]),
        (action("# few\n--allowedTools Edit # and no more"), []),
        (action("--allowedTools Bash(git:*)"), ["note ignored-setting"]),
        (action(allowed_tools="Edit"), ["warning ignored-setting"]),
        (action(allowed_tools="Edit", uses="anthropics/claude-code-action@beta"), []),
        (action("--allowedTools mcp__github__get_issue,mcp__github_ci"), []),
        (action("--allowedTools mcp__github__issue_read"), ["warning invalid-grant"]),
        (action("--allowedTools mcp__github_comment__post"), ["warning invalid-grant"]),
        (action("--allowedTools=mcp__github__get_issue"), ["warning invalid-grant"]),
        (action("--allowedTools mcp__github", prompt=""), ["warning invalid-grant"]),
        (action("--allowedTools mcp__github"), []),
        (action("--allowedTools 'mcp__*'"), ["error invalid-grant"]),
        (action("--disallowedTools 'mcp__github__push(*)'"), ["error invalid-grant"]),
        (action("--disallowedTools mcp__elsewhere"), []),
        (action("--allowedTools mcp__elsewhere"), ["note unknown-server"]),
        (action("--allowedTools mcp__github__get_me,mcp__githb"), ["warning unknown-server"]),
        (action(f"--mcp-config '{config(docs=DOCS)}'"), ["note unused-server"]),
        (action(settings=config(docs=DOCS)), ["error ignored-setting"]),
        (action(settings={"env": {}}), ["error schema"]),
        (action("${{ vars.ARGUMENTS }}"), ["note unread-grant"]),
        (action("--allowedTools 'Bash(gh pr view ${{ format('{0}', 1) }}:*)'"), []),
        (
            action("--allowedTools mcp__github", uses="anthropics/claude-code-base-action@v1"),
            ["note unknown-server"],
        ),
    ],
)
def test_the_mistakes_of_the_action(project, step, found):
    assert reported(project, workflow(step)) == found


@pytest.mark.parametrize(
    ("more", "found"), [("", []), (",mcp__github__get_me", ["warning ignored-setting"])]
)
def test_a_file_is_dropped_beside_the_actions_own_servers(project, more, found):
    project.write("servers.json", config(docs=DOCS))
    step = action(f"--mcp-config servers.json --allowedTools mcp__docs{more}")
    assert reported(project, workflow(step)) == found


def test_an_expression_is_no_syntax_error(project):
    settings = """{"debug": ${{ fromJSON(vars.DEBUG || false) }}, "mcpServers": {"docs": {
        "httpUrl": "${{ vars.URL }}", "timeout": ${{ vars.WAIT }}, "includeTools": ["search"],
        "headers": {"Authorization": "Bearer ${{ secrets["DOCS"] }}"}}},
        "tools": {"exclude": ["run_shell_command", "web_fetch"]}}"""
    assert reported(project, workflow(gemini(settings))) == []
    assert granted(project) == [["*", "docs:search"]]


def test_geminis_servers_are_judged_as_geminis(project):
    server = {"command": "notes", "args": ["$NOTES"], "cwd": "tools", "trsut": True}
    step = gemini({"mcpServers": {"notes": server}, "tools": {"core": []}})
    project.write(".gemini/settings.json", step["with"]["settings"])
    alone = reported(project)
    (project.root / ".gemini/settings.json").unlink()
    assert reported(project, workflow(step)) == alone != []


ROLE = "github.event.comment.author_association"


@pytest.mark.parametrize(("on", "severity"), [("issue_comment", "warning"), ("push", "note")])
@pytest.mark.parametrize(
    "step",
    [
        action("--allowedTools Bash", allowed_non_write_users="*"),
        action(settings='{"permissions": {"allow": ["Bash(*)"]}}', allowed_non_write_users="*"),
        "claude -p Go --dangerously-skip-permissions",
        "claude -p Go --permission-mode bypassPermissions",
        gemini({"tools": {"core": ["run_shell_command"]}}),
    ],
)
def test_a_broad_grant_is_a_warning_where_strangers_write(project, step, on, severity):
    assert reported(project, workflow(step, on=[on])) == [f"{severity} broad-grant"]


@pytest.mark.parametrize(
    ("step", "severity"),
    [
        (action("--allowedTools Bash"), "note"),
        ({"run": "claude -p Go --allowedTools Bash", "if": f"{ROLE} == 'OWNER'"}, "note"),
        ({"run": "claude -p Go --allowedTools Bash", "if": f"{ROLE} != 'OWNER'"}, "warning"),
    ],
)
def test_a_broad_grant_is_a_note_where_only_writers_start_the_agent(project, step, severity):
    assert reported(project, workflow(step, on=["issue_comment"])) == [f"{severity} broad-grant"]


def test_a_rule_that_a_space_splits_is_told_to_get_quotes(project):
    project.write(WORKFLOW, workflow(action("--allowedTools Bash(gh pr view:*),Read")))
    [finding] = [each for each in project.check() if each["rule"] == "invalid-grant"]
    assert finding["help"] == "put the list in quotes, as a space ends it"


def test_a_local_action_gets_its_callers_inputs_and_triggers(project):
    inner = action('--allowedTools "${{ inputs.tools }}"', allowed_non_write_users="*")
    project.write(".github/agent/action.yml", {"inputs": {"tools": {}}, "runs": {"steps": [inner]}})
    call = {"uses": "./.github/agent", "with": {"tools": "Edit,Bash"}}
    project.write(WORKFLOW, workflow(call, on="issues"))
    assert project.found() == [f"broad-grant {WORKFLOW}:8"]


def test_a_server_that_several_jobs_load_is_counted_once(project):
    project.write("s.json", config(docs=DOCS))
    data = workflow("claude -p Go --mcp-config s.json --allowedTools mcp__docs__search")
    data["jobs"]["second"] = dict(data["jobs"]["agent"])
    project.write(WORKFLOW, data)
    assert " 1 server:" in project("check").stdout


def test_actions_that_call_one_another_end(project):
    steps = [{"uses": "./again"}, action("--allowedTools Edit")]
    assert granted(project, {"runs": {"steps": steps}}, "again/action.yml") == [["Edit"]]


# GitLab


def test_a_job_is_put_together_from_its_parts(project):
    template = {".agent": {"script": ['claude -p Go --allowedTools "$TOOLS"']}}
    project.write(".gitlab/agent.yml", template)
    project.write(
        GITLAB,
        """
        include: [{local: /.gitlab/*.yml}]
        variables: {TOOLS: Read}
        review: {extends: .agent}
        mend:
          variables: {TOOLS: Edit}
          script: [make, !reference [.agent, script]]
        """,
    )
    assert granted(project) == [["Read"], ["Edit"]]
    assert project.found(".gitlab/agent.yml", notes=True) == []


def test_the_steps_of_run_are_read(project):
    start = 'claude -p Go --mcp-config s.json --allowedTools "$TOOLS" "$MORE"'
    steps = [
        {"name": "write", "script": f"echo '{config(docs=UNTYPED)}' > s.json\ncd other"},
        {"name": "ask", "script": start, "env": {"TOOLS": "Edit"}},
    ]
    variables = {"TOOLS": "Read", "MORE": "mcp__docs__search"}
    jobs = {".agent": {"run": steps}, "review": {"extends": ".agent", "variables": variables}}
    assert granted(project, jobs, GITLAB) == [["Edit", "docs:search"]]
    assert reported(project) == ["error transport"]


@pytest.mark.parametrize("odd", [None, "text", ["text"], {"script": None}, {"env": "text"}])
def test_an_odd_step_hides_no_other(project, odd):
    steps = [odd, {"script": "claude -p Go --allowedTools Edit"}]
    assert granted(project, {"review": {"run": steps}}, GITLAB) == [["Edit"]]


def test_only_the_agents_part_of_a_pipeline_is_judged(project):
    others = "lint:\n  script: [a]\n  script:\n    - echo a: b\n"
    assert reported(project, f"{others}review:\n  script: claude -p Go\n", GITLAB) == []
    colon = "review:\n  script:\n    - claude -p Review: all\n"
    assert reported(project, colon, GITLAB) == ["error schema"]


# Policy, secrets and fixes


@pytest.mark.parametrize(
    ("policy", "arguments"),
    [
        ('allowed-hosts = ["example.org"]', f"--mcp-config '{config(docs=DOCS)}'"),
        ('allowed-hosts = ["example.org"]', "--mcp-config '${{ vars.SERVERS }}'"),
        ('forbidden-tools = ["mcp__github__merge_*"]', "--allowedTools mcp__github"),
        ('forbidden-tools = ["Bash(rm *)"]', "--dangerously-skip-permissions"),
        ('forbidden-tools = ["Bash(rm *)"]', "--allowedTools '${{ vars.TOOLS }}'"),
    ],
)
def test_policy_holds(project, policy, arguments):
    project.write("mcplint.toml", f"[policy]\n{policy}\n")
    assert "error policy" in reported(project, workflow(action(arguments)))
    assert reported(project, workflow(action("--allowedTools Edit"))) == []


SECRET = "plum7-Otter-quill"
WITH_A_SECRET = config(docs=UNTYPED | {"headers": {"X-Site": SECRET}})


@pytest.mark.parametrize(
    "step",
    [
        action(f"--allowedTools Bash --mcp-config '{WITH_A_SECRET}'"),
        action(f"--allowedTools Bash --mcp-config '{WITH_A_SECRET[:-1]}'"),
        action(f"--allowedTools Bash --mcp-config {WITH_A_SECRET}"),
        action(settings=json.dumps({"env": {"DB_PASSWORD": SECRET}}), github_token=TOKEN),
        action() | {"env": {"DB_PASSWORD": SECRET}},
        action(claude_env=f"A: b\nDB_PASSWORD: {SECRET}"),
        action(claude_env=f"DB_PASSWORD: {SECRET}"),
        f"export DB_PASSWORD={SECRET}\nclaude -p Go --allowedTools Bash",
        f"claude mcp add -t http docs http://example.com -H 'X-Site: {SECRET}'\nclaude -p Go",
        f"""claude -p Go --agents '{{"a": {WITH_A_SECRET}}}'""",
    ],
)
def test_no_secret_is_printed(repository, step):
    def write(step):
        data = {"run": step} if isinstance(step, str) else step
        repository.write(WORKFLOW, f"{HEAD}      - {json.dumps({'name': 'A', **data})}\n")

    write(action())
    repository.commit()
    write(step)
    for command in (["check"], ["grants"], ["diff", "HEAD"], ["config", "show", WORKFLOW]):
        printed = repository(*command).printed
        assert SECRET not in printed
        assert TOKEN not in printed


def test_a_fix_edits_a_named_file_and_never_the_workflow(project):
    servers = config(notes={"command": "notes", "args": ["$NOTES"]})
    project.write("servers.json", servers)
    project.write(WORKFLOW, workflow(f"claude -p Go --mcp-config servers.json '{servers}'"))
    before = project.read(WORKFLOW)
    project("check", "--fix", "--unsafe-fixes")
    assert "${NOTES}" in project.read("servers.json")
    assert project.read(WORKFLOW) == before
    assert [each["fix"] for each in project.check() if each["rule"] == "variable-syntax"] == [None]


def test_an_agent_in_ci_is_not_rendered(project):
    project.write(WORKFLOW, workflow(action()))
    result = project("render", WORKFLOW)
    assert (result.returncode, "starts the servers" in result.stderr) == (2, True)


@pytest.mark.parametrize("empty", ["''", '""'])
def test_an_empty_entry_of_a_script_is_passed_over(project, empty):
    project.write(".gitlab-ci.yml", f"a:\n  script: [{empty}, claude -p Go --mcp-config no.json]\n")
    assert project.found(notes=True) == ["missing-file .gitlab-ci.yml:2"]


@pytest.mark.parametrize(
    ("config", "found"), [("", []), ('policy.forbidden-tools = ["Bash"]', ["error policy"])]
)
def test_only_the_policy_judges_a_generated_workflow(project, config, found):
    project.write("mcplint.toml", config)
    project.write(".github/workflows/a.md", "---\non: push\n---\n")
    generated = workflow("claude -p Go --allowedTools Bash")
    assert reported(project, generated, ".github/workflows/a.lock.yml") == found


@pytest.mark.parametrize(
    "written",
    [
        'run: "echo \\"\\u00e9\\"\\n\\\n            claude  -p Go --allowedTools Bash"',
        "run: 'echo ''a  b'';\n          claude -p Go --allowedTools Bash'",
        "run: >\n          claude -p Go\n          --allowedTools Bash",
    ],
)
def test_a_finding_in_a_script_points_at_its_word(project, written):
    text = f"on: push\njobs:\n  a:\n    steps:\n      - {written}\n"
    project.write(WORKFLOW, text.encode())
    [found] = project.check()
    line = text.split("\n")[found["line"] - 1]
    assert line[found["column"] - 1 : found["end_column"] - 1] == "Bash"
