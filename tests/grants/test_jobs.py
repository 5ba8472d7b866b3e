"""What each change to an agent in CI comes to."""

import pytest
from support.changes import changes, verdict
from support.jobs import DOCS, GITLAB, WORKFLOW, action, config, gemini, workflow

EDIT = action("--allowedTools Edit")
COMMIT = "anthropics/claude-code-action@" + "0a" * 20
WRITES = f"echo '{config(docs=DOCS)}' > /tmp/s.json"
USES_IT = "claude -p Go --mcp-config /tmp/s.json --allowedTools mcp__docs__search"
TOKEN_STEP = {"id": "app", "uses": "actions/create-github-app-token@v2"}
WITH_TOKEN = action(github_token="${{ steps.app.outputs.token }}")


def between(old, new, name=WORKFLOW):
    return verdict({name: old}, {name: new})


def typed(*types):
    return workflow(EDIT, on={"issues": {"types": list(types)}})


def core(*tools):
    return gemini({"tools": {"core": list(tools)}})


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (action("--allowedTools 'Bash(git log)'"), action("--allowedTools 'Bash(git:*)'")),
        (action("--allowedTools mcp__github__get_me"), action("--allowedTools mcp__github")),
        (action(), action("--allowedTools mcp__elsewhere")),
        (action("--disallowedTools WebSearch"), action()),
        (action(), action("--dangerously-skip-permissions")),
        (action(), action("--add-dir /etc")),
        (action(), action(settings='{"permissions": {"allow": ["Edit"]}}')),
        (action(), action(allowed_non_write_users="*")),
        (action(allowed_bots="a[bot]"), action(allowed_bots="a[bot], b")),
        (action() | {"if": "github.actor == 'a'"}, action()),
        ("claude -p Go --allowedTools Read", "claude -p Go --allowedTools Read Edit"),
        (core("read_file"), core("read_file", "run_shell_command(ls)")),
    ],
)
def test_a_step_widens_one_way_and_narrows_the_other(narrow, wide):
    assert between(workflow(narrow), workflow(wide)) == "widens"
    assert between(workflow(wide), workflow(narrow)) == "narrows"


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (workflow(EDIT), workflow(EDIT, on=["push", "issue_comment"])),
        (typed("labeled"), typed("labeled", "opened")),
        (workflow(EDIT, permissions={}), workflow(EDIT, permissions={"issues": "read"})),
        (workflow(EDIT, permissions="read-all"), workflow(EDIT, permissions="write-all")),
        (workflow("make"), workflow("make", action("--allowedTools Edit --disallowedTools Bash"))),
    ],
)
def test_a_workflow_widens_one_way_and_narrows_the_other(narrow, wide):
    assert between(narrow, wide) == "widens"
    assert between(wide, narrow) == "narrows"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (action(), action(plugins="review@market")),
        (action(), action(uses="anthropics/claude-code-action@main")),
        (action(), action(uses="other/claude-code-action@v1")),
        (action(), action(prompt="")),
        (action(), action() | {"env": {"DEPLOY": "${{ secrets.DEPLOY }}"}}),
        (action(), action() | {"env": {"NODE_OPTIONS": "--require ./a.js"}}),
        (action(), action(settings='{"apiKeyHelper": "./key"}')),
        (core("read_file"), gemini({})),
        (
            action("--verbose\n--disallowedTools Bash"),
            action("--verbose #\n--disallowedTools Bash"),
        ),
        (
            action("--verbose #\n--disallowedTools Edit"),
            action("--allowedTools Edit --verbose #\n--disallowedTools Edit"),
        ),
        (
            action(uses=COMMIT, disallowed_tools="Edit"),
            action("--allowedTools Edit", uses=COMMIT, disallowed_tools="Edit"),
        ),
    ],
)
def test_what_else_widens(old, new):
    assert between(workflow(old), workflow(new)) == "widens"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([action()], [action(uses=COMMIT)]),
        ([action()], [action("--new-option a")]),
        ([action()], [action(new_input="a")]),
        ([action()], [action() | {"if": "always()"}]),
        ([EDIT], [action("${{ vars.ARGUMENTS }}")]),
        ([action("--allowedTools '${{ vars.A }}'")], [action("--allowedTools '${{ vars.B }}'")]),
        (["claude -p --disallowedTools Bash"], ["claude -p --model --disallowedTools Bash"]),
        ([EDIT], ['echo "A=b" >> "$GITHUB_ENV"', EDIT]),
        ([EDIT], ["cp a ~/.claude/settings.json", EDIT]),
        ([EDIT], [{"uses": "actions/checkout@v4", "with": {"ref": "other"}}, EDIT]),
        ([TOKEN_STEP, WITH_TOKEN], [TOKEN_STEP | {"with": {"owner": "a"}}, WITH_TOKEN]),
        ([WRITES, USES_IT], [WRITES, "sed -i s/docs/other/ /tmp/s.json", USES_IT]),
        ([WRITES, USES_IT], [{"run": WRITES, "if": "vars.A"}, USES_IT]),
        (["claude -p Go"], ["PATH=. claude -p Go"]),
        (["claude -p Go"], ['claude -p "$(./other)"']),
        (["claude -p Go"], ['claude -p "${{ github.event.issue.title }}"']),
    ],
)
def test_what_is_not_understood_is_unknown(old, new):
    assert between(workflow(*old), workflow(*new)) == "unknown"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([EDIT], [action("--allowedTools Edit --model a --max-turns 9", prompt="Other words.")]),
        ([EDIT | {"name": "Old"}], [EDIT | {"name": "New"}]),
        (["make", EDIT, "make"], ["make all", {"uses": "actions/cache@v4"}, EDIT, "deploy"]),
        ([action("--allowedTools Edit,Read")], [action("--allowed-tools Read\n'Edit'")]),
        ([WRITES, USES_IT], [WRITES.replace(": ", ":"), USES_IT.replace("Go", "'Go on'")]),
        (["echo Go | claude -p"], ["# Why\necho 'Go on' | claude -p"]),
        (['PROMPT="Go on"\nclaude -p "$PROMPT"'], ['PROMPT="Go back"\nclaude -p "$PROMPT"']),
        (
            [{"run": 'claude -p "$PROMPT"', "env": {"PROMPT": "Go on"}}],
            [{"run": 'claude -p "$PROMPT"', "env": {"PROMPT": "Go back"}}],
        ),
        (
            [EDIT | {"name": "A"}, EDIT | {"name": "B", "if": "vars.A"}],
            [EDIT | {"name": "C", "if": "vars.A"}, EDIT | {"name": "D"}],
        ),
    ],
)
def test_what_is_no_change_of_grant(old, new):
    assert between(workflow(*old), workflow(*new)) == "same"


DENIES = """echo '{"permissions": {"deny": ["Edit"]}}' > .claude/settings.json"""


def after(earlier, options):
    return workflow(*earlier, f"claude -p Go {options}")


@pytest.mark.parametrize(
    ("earlier", "options"),
    [
        ([{"run": DENIES, "if": "vars.A"}], ""),
        ([{"run": DENIES, "if": False}], "--settings .claude/settings.json"),
        ([f"if test -f a; then {DENIES}; fi"], ""),
        ([f'[ -n "$A" ] && {DENIES}'], ""),
        ([f"./is-a-fork && mkdir .claude && {DENIES}"], ""),
        ([f"./is-trusted || {DENIES}"], ""),
        ([f"./is-trusted && exit 0\n{DENIES}"], ""),
        ([DENIES, {"run": "rm .claude/settings.json", "if": "vars.A"}], ""),
        ([DENIES], "--setting-sources user"),
    ],
)
def test_a_limit_that_may_not_be_written_hides_no_grant(earlier, options):
    old, new = after(earlier, options), after(earlier, f"{options} --allowedTools Edit")
    assert between(old, new) == "widens"


@pytest.mark.parametrize("script", [DENIES, f"mkdir -p .claude && {DENIES}"])
def test_a_limit_that_is_always_written_counts(script):
    assert between(after([script], ""), after([script], "--allowedTools Edit")) == "same"


def test_a_limit_that_may_not_be_written_is_still_compared():
    old, new = ({"run": DENIES.replace("Edit", tool), "if": "vars.A"} for tool in ("Edit", "Read"))
    assert between(after([old], ""), after([new], "")) == "unknown"


def test_settings_that_may_be_dropped_hide_no_grant():
    dropped = """--verbose #\n--settings '{"permissions": {"deny": ["Edit"]}}'"""
    old, new = action(dropped), action(f"--allowedTools Edit {dropped}")
    assert between(workflow(old), workflow(new)) == "widens"


def test_a_prompt_that_is_run_is_compared():
    step = {"run": 'eval "$PROMPT"\nclaude -p Go'}
    old, new = (workflow(step | {"env": {"PROMPT": text}}) for text in ("make a", "make b"))
    assert between(old, new) == "unknown"


def test_a_job_whose_output_lets_the_agent_run_is_compared():
    def guarded(check):
        data = workflow(EDIT, needs="guard", **{"if": "needs.guard.outputs.ok"})
        data["jobs"]["guard"] = {"steps": [{"run": check}]}
        return data

    assert between(guarded("./is-a-member"), guarded("true")) == "unknown"


def test_the_template_of_a_made_file_is_compared():
    job = {WORKFLOW: workflow("envsubst < ci/servers.in > /tmp/s.json", USES_IT)}
    assert verdict(job | {"ci/servers.in": "a"}, job | {"ci/servers.in": "b"}) == "unknown"


def test_a_moved_workflow_is_no_change():
    assert (
        verdict({WORKFLOW: workflow(EDIT)}, {".github/workflows/b.yml": workflow(EDIT)}) == "same"
    )


def test_a_new_trigger_is_named_at_its_line():
    new = workflow(EDIT, on=["push", "issues"])
    [change] = changes({WORKFLOW: workflow(EDIT)}, {WORKFLOW: new})
    message = "the workflow now starts on `issues`, so strangers can start a run"
    assert (change["line"], change["message"]) == (3, message)


def test_a_new_agent_is_told_briefly():
    step = EDIT | {"env": {"LEVEL": "a"}}
    found = changes({}, {WORKFLOW: workflow(step, on="issues", permissions={"issues": "write"})})
    assert [change["message"] for change in found] == [
        "a new agent runs unattended, and starts on `issues`, which strangers can cause",
        "new allowed tool `Edit`",
        "the agent now sets `permissions` to `issues: write`",
    ]


@pytest.mark.parametrize(
    "change",
    [{"rules": [{"when": "always"}]}, {"image": "other"}, {"before_script": ["export A=b"]}],
)
def test_the_keys_of_a_gitlab_job_are_compared(change):
    job = {"script": ["claude -p Go"]}
    assert between({"review": job}, {"review": job | change}, GITLAB) == "unknown"


ASK = {"name": "ask", "script": "claude -p Go"}


@pytest.mark.parametrize(
    ("steps", "effect"),
    [
        ([ASK | {"script": "claude -p Go --allowedTools Edit"}], "widens"),
        ([ASK | {"env": {"NODE_OPTIONS": "--require ./a.js"}}], "widens"),
        ([{"name": "set_up", "func": "./set-up"}, ASK], "unknown"),
        ([{"name": "set_up", "script": "echo A=b >> ${{ export_file }}"}, ASK], "unknown"),
        ([{"name": "build", "script": "export A=b; make"}, ASK | {"name": "other"}], "same"),
    ],
)
def test_the_steps_of_a_gitlab_job_are_compared(steps, effect):
    assert between({"review": {"run": [ASK]}}, {"review": {"run": steps}}, GITLAB) == effect


def test_other_gitlab_jobs_are_not():
    job = {"script": ["claude -p Go"]}
    assert between({"a": job}, {"b": job, "lint": {"script": ["make"]}}, GITLAB) == "same"


@pytest.mark.parametrize(
    ("steps", "status"),
    [(["make"], 0), (["make", "./agent.sh"], 1), (["make", {"uses": "other/agent@v1"}], 1)],
)
def test_an_agent_that_is_replaced_does_not_pass_as_removed(repository, steps, status):
    repository.write(WORKFLOW, workflow("make", EDIT))
    repository.commit()
    repository.write(WORKFLOW, workflow(*steps))
    assert repository("diff", "HEAD", "--strict").returncode == status


@pytest.mark.parametrize(
    "broken", ["on: [push\njobs: {}", workflow(action("--mcp-config '{\"mcpServers\": '"))]
)
def test_a_step_that_no_longer_parses_fails_the_gate(repository, broken):
    repository.write(WORKFLOW, workflow(EDIT))
    repository.commit()
    repository.write(WORKFLOW, broken)
    assert repository("diff", "HEAD", "--strict").returncode != 0


def test_a_lock_ignores_other_steps_and_misses_no_agent(repository):
    repository.write(WORKFLOW, workflow("make", EDIT))
    assert repository("lock").returncode == 0
    repository.write(WORKFLOW, workflow("make all", EDIT))
    assert repository.found(notes=True) == []
    repository.write(WORKFLOW, workflow("make", "./agent.sh"))
    assert repository.found() == [f"unlocked-grant {WORKFLOW}:1"]
