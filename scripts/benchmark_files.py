"""The files that the benchmark checks."""

import json

Files = dict[str, str]
"""The text of each file, by its path."""


def client_files(count: int, version: str = "1.4.2") -> Files:
    """No two are alike, so nothing is gained by remembering one."""

    def text(n: int) -> str:
        local = {
            "command": "npx",
            "args": ["-y", f"@example/notes-{n}@{version}"],
            "env": {"NOTES_TOKEN": f"${{NOTES_{n}_TOKEN}}"},
        }
        remote = {"type": "http", "url": f"https://docs-{n}.example.com/mcp"}
        return json.dumps({"mcpServers": {f"notes-{n}": local, f"docs-{n}": remote}}, indent=2)

    return {f"project-{n}/.mcp.json": text(n) for n in range(count)}


def projects(count: int) -> Files:
    section = """\
  group/project-{n}:
    review:
      mcp_servers:
        docs:
          command: uvx
          args: [example-docs==1.{n}.0]
          env: {{SITE: site-{n}}}
          tools: [search, read]
"""
    return {"review.yml": "projects:\n" + "".join(section.format(n=n) for n in range(count))}


def steps(count: int) -> Files:
    step = """\
  - name: Step {n}
    prompt: Go on from {{{{steps.out-{previous}}}}}
    output_key: out-{n}
    allowed_tools: [mcp__db__query]
    mcp_servers:
      db: {{command: db-server, args: [table-{n}]}}
"""
    first = "steps:\n  - {name: First, prompt: Begin, output_key: out-0}\n"
    return {"flow.yml": first + "".join(step.format(n=n + 1, previous=n) for n in range(count))}


def fixable_servers(count: int) -> Files:
    """Each lacks docker's `-i`, and most of their lines are alike."""
    servers = {
        f"notes-{n}": {"command": "docker", "args": ["run", "--rm", f"notes-{n}:1.2"]}
        for n in range(count)
    }
    return {".mcp.json": json.dumps({"mcpServers": servers}, indent=2)}


def allowed_hosts(count: int) -> Files:
    """Each server matches one glob of the policy, and every second glob has a wildcard."""
    globs = [
        f"*.site-{n}.example.com" if n % 2 else f"a.site-{n}.example.com" for n in range(count)
    ]
    servers = {
        f"docs-{n}": {"type": "http", "url": f"https://a.site-{n}.example.com/mcp"}
        for n in range(count)
    }
    return {
        "mcplint.toml": f"[policy]\nallowed-hosts = {json.dumps(globs)}\n",
        ".mcp.json": json.dumps({"mcpServers": servers}, indent=2),
    }


def large_repository(count: int) -> Files:
    """Of the other files, a tenth are Markdown or YAML and a twentieth JSON. 20 are settings."""
    job = "  build:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n"
    texts = {
        "md": "---\ntitle: A page\n---\n" + "Some words about the module and its use.\n" * 50,
        "yml": "on: push\njobs:\n" + job * 10,
        "json": json.dumps({f"key-{n}": {"name": "value", "size": n} for n in range(30)}, indent=2),
    }
    suffixes = [*texts, *["py"] * 9, *["ts"] * 8]
    files = client_files(20)
    for n in range(count):
        suffix = suffixes[n % len(suffixes)]
        path = f"package-{n // 1000}/folder-{n // 20}/file-{n}.{suffix}"
        files[path] = texts.get(suffix, f"value = {n}\n")
    return files


def claude_rules(count: int) -> Files:
    servers = {f"docs-{n}": {"command": f"docs-{n}"} for n in range(count)}
    permissions = {
        "allow": [f"mcp__{name}__read" for name in servers],
        "deny": [f"mcp__{name}__delete_*" for name in servers],
    }
    return {
        ".mcp.json": json.dumps({"mcpServers": servers}, indent=2),
        ".claude/settings.json": json.dumps({"permissions": permissions}, indent=2),
    }


def workflow_jobs(count: int) -> Files:
    job = """\
  job-{n}:
    runs-on: ubuntu-latest
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Summarise.
          claude_args: >-
            --mcp-config '{{"mcpServers": {{"docs": {{"command": "docs-{n}"}}}}}}'
            --allowedTools mcp__docs__read
      - run: claude -p "Check" --allowedTools "Bash(make test-{n})"
"""
    jobs = "".join(job.format(n=n) for n in range(count))
    return {".github/workflows/agents.yml": "on: workflow_dispatch\njobs:\n" + jobs}


def agents(count: int) -> Files:
    text = """\
---
name: agent-{n}
description: Looks things up.
tools: Read, mcp__docs-{n}__search
mcpServers:
  - docs-{n}: {{command: docs-{n}}}
---
Answer from the manual.
"""
    return {f".claude/agents/agent-{n}.md": text.format(n=n) for n in range(count)}


def long_values(length: int) -> Files:
    """Each file repeats the start of something that a pattern looks for, in every kind of value."""
    references = ["{{", "${", "<<", "{{a}}", "$A ", "${A:-", "<a"]
    credentials = ["a://b:", "a=", "token=", "-u a:", "-H a:", "host=a;pwd=", "_", "eyJ", "sk-"]
    commands = ["(", "curl |", " ", '"', "@"]
    files = {}
    for n, piece in enumerate(references + credentials + commands):
        long = piece * (length // len(piece))
        servers = {
            "a": {"command": long, "args": [long], "env": {"TOKEN": long}},
            "b": {"command": "sh", "args": ["-c", long]},
            "c": {"command": "uvx", "args": [long]},
            "d": {"url": f"https://{long}"},
        }
        step = {"name": "A", "prompt": long, "allowed_tools": [f"mcp__{long}"]}
        files[f"flow-{n}.yml"] = json.dumps({"steps": [step | {"mcp_servers": servers}]}, indent=2)
    return files


def ignored_servers(count: int) -> Files:
    servers = {f"notes-{n}": {"command": f"~/notes-{n}"} for n in range(count)}
    entries = [f'[[ignore]]\nrule = "tilde-path"\nserver = "{name}"\n' for name in servers]
    text = json.dumps({"mcpServers": servers}, indent=2)
    return {".mcp.json": text, "mcplint.toml": "".join(entries)}


def ignored_paths(count: int) -> Files:
    files = client_files(count, "latest")
    entries = [f'[[ignore]]\nrule = "unpinned-package"\npath = "{path}"\n' for path in files]
    return files | {"mcplint.toml": "".join(entries)}


def marketplace(count: int) -> Files:
    """Plugins of ten skills, each with a page that it refers to."""
    skill = "---\nname: skill-{n}\ndescription: Task {n}\nallowed-tools: Bash(task-{n} *)\n---\n"
    prose = "Say what was done, and why.\n" * 100
    plugins = [f"plugin-{n}" for n in range(count // 10)]
    listed = [{"name": name, "source": f"./plugins/{name}"} for name in plugins]
    catalogue = {"name": "example", "owner": {"name": "Example"}, "plugins": listed}
    files = {".claude-plugin/marketplace.json": json.dumps(catalogue, indent=2)}
    for name in plugins:
        files[f"plugins/{name}/.claude-plugin/plugin.json"] = json.dumps({"name": name})
    for n in range(count):
        folder = f"plugins/plugin-{n // 10}/skills/skill-{n}"
        files[f"{folder}/SKILL.md"] = skill.format(n=n) + prose
        files[f"{folder}/reference.md"] = prose
    return files


def long_workflows(count: int) -> Files:
    """Each has 30 scripts before its agent, and a long prompt."""
    start = "on: workflow_dispatch\njobs:\n  work:\n    runs-on: ubuntu-latest\n    steps:\n"
    script = """\
      - name: Prepare {n}
        env:
          TARGET: build-{n}
        run: |
          mkdir -p "$RUNNER_TEMP/$TARGET"
          if [ -f "part-{n}.txt" ]; then cp "part-{n}.txt" "$RUNNER_TEMP/$TARGET"; fi
          git log --oneline -{n} | tee "$RUNNER_TEMP/$TARGET/log.txt"
"""
    agent = """\
      - uses: anthropics/claude-code-action@v1
        with:
          claude_args: --allowedTools "Read,Bash(task-{n} *)"
          prompt: |
"""
    prompt = "            Read the logs, and say what went wrong.\n" * 200
    return {
        f".github/workflows/agent-{n}.yml": start
        + "".join(script.format(n=30 * n + step) for step in range(30))
        + agent.format(n=n)
        + prompt
        for n in range(count)
    }
