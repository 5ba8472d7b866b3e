# For each key that a client's table gives a meaning: a narrow value, a wide one, and the verdict on
# going from the wide one to the narrow one. `~` leaves the key out, and `@` stands for a server.
# With `whole`, each value is the whole file.
# `like` repeats another file's cases for a client whose rows are second-hand.
- file: .claude/settings.json
  cases:
    permissions > allow: [["Bash(git log *)"], ["Bash(git *)"], narrows]
    permissions > ask: [["Bash(git *)"], ["Bash(git push *)"], narrows]
    permissions > deny: [["Read(.env*)"], ["Read(.env*)", "Read(!.env.local)"], narrows]
    permissions > defaultMode: [dontAsk, acceptEdits, narrows]
    permissions > additionalDirectories: [[], [../shared-code], narrows]
    permissions > disableBypassPermissionsMode: [disable, ~, narrows]
    hooks > Stop: [~, [{hooks: [{type: command, command: ./tidy}]}], unknown]
    env > ANTHROPIC_BASE_URL: [~, "https://proxy.example.com", unknown]
    enableAllProjectMcpServers: [false, true, narrows]
    enabledMcpjsonServers: [[a], [a, b], narrows]
    disabledMcpjsonServers: [[a, b], [a], narrows]
    allowedMcpServers: [[{serverName: a}], [{serverName: a}, {serverName: b}], unknown]
    deniedMcpServers: [[{serverName: a}], [], narrows]
    enabledPlugins > tidy@team: [false, true, unknown]
    extraKnownMarketplaces > team > source: [~, {source: github, repo: example/team}, unknown]
    apiKeyHelper: &runs [~, ./helper, unknown]
    awsAuthRefresh: *runs
    awsCredentialExport: *runs
    gcpAuthRefresh: *runs
    otelHeadersHelper: *runs
    proxyAuthHelper: *runs
    fileSuggestion: &helper [~, {type: command, command: ./helper}, unknown]
    statusLine: *helper
    subagentStatusLine: *helper
    sandbox > enabled: [true, false, unknown]
    sandbox > autoAllowBashIfSandboxed: &opens [false, true, narrows]
    sandbox > allowUnsandboxedCommands: *opens
    sandbox > excludedCommands: &allows [[a], [a, b], narrows]
    sandbox > network > allowedDomains: *allows
    sandbox > network > deniedDomains: &denies [[a, b], [a], narrows]
    sandbox > filesystem > allowWrite: *allows
    sandbox > filesystem > denyRead: *denies
    sandbox > filesystem > denyWrite: *denies
    allowAllClaudeAiMcps: [false, true, unknown]
    allowManagedHooksOnly: [true, false, unknown]
    allowManagedMcpServersOnly: [true, false, unknown]
    allowManagedPermissionRulesOnly: [true, false, unknown]
    disableAllHooks: [true, false, unknown]
    skipDangerousModePermissionPrompt: [false, true, unknown]

- file: .claude/agents/a.md
  base: {name: a, description: b}
  cases:
    tools: ["Read", "Read, Bash", narrows]
    disallowedTools: [Bash, ~, narrows]
    permissionMode: [default, acceptEdits, narrows]
    memory: [~, project, narrows]
    mcpServers: [[], [db], narrows]

- file: .claude/agents/a.md
  base: {description: b}
  beside: {.claude/settings.json: {permissions: {deny: [Agent(held)], allow: [Agent(free)]}}}
  covers: [rules that name it]
  cases:
    name: [held, free, narrows]

- file: .claude/skills/a/SKILL.md
  base: {description: b, allowed-tools: Bash(make), context: fork, agent: Explore}
  cases:
    allowed-tools: [Bash(make), Bash(make *), narrows]
    disallowed-tools: [WebFetch, ~, narrows]
    disable-model-invocation: [true, false, narrows]
    agent: [Explore, ~, narrows]
    context: [fork, ~, narrows]
    mcpServers: [~, {db: {command: db}}, unknown]

- file: .claude-plugin/plugin.json
  base: {name: a}
  cases:
    lspServers > go > command: [~, gopls, unknown]

- file: .codex-plugin/plugin.json
  base: {name: a}
  covers: [.lsp.json]
  cases:
    hooks > hooks > Stop: [~, [{hooks: [{type: command, command: ./tidy}]}], unknown]
    lspServers > go > command: [~, gopls, unknown]
    mcpServers: [~, ./tools.mcpb, unknown]

- file: .github/workflows/a.yml
  base:
    "on": {push: }
    jobs: {a: {steps: [{uses: anthropics/claude-code-action@v1, with: {prompt: Go}}]}}
  covers: [answers mentions, --allowedTools, --disallowedTools, --permission-mode, --add-dir,
    --plugin-dir, dropped --permission-mode]
  cases:
    on > issues: [~, {types: [opened]}, narrows]
    permissions: [{contents: read}, {contents: write}, narrows]
    jobs > a > if: [vars.ON, ~, narrows]
    env > API_TOKEN: [~, "${{ secrets.API }}", unknown]
    jobs > a > steps > 0 > uses:
      [anthropics/claude-code-action@v1, anthropics/claude-code-action@v2, widens]
    jobs > a > steps > 0 > with > prompt: [Go, ~, unknown]
    jobs > a > steps > 0 > with > github_token: [~, "${{ secrets.ADMIN }}", unknown]
    jobs > a > steps > 0 > with > additional_permissions: [~, "actions: read", narrows]
    jobs > a > steps > 0 > with > allowed_bots: [a, "a,b", narrows]
    jobs > a > steps > 0 > with > allowed_non_write_users: [~, "*", narrows]
    jobs > a > steps > 0 > with > plugins: [~, tidy@team, unknown]
    jobs > a > steps > 0 > with > plugin_marketplaces: [~, "https://example.com/a.git", unknown]
    jobs > a > steps > 0 > with > claude_args:
      - [--allowedTools Read, "--allowedTools Read,Edit", narrows]
      - [--disallowedTools WebFetch, "", narrows]
      - [--permission-mode dontAsk, --permission-mode acceptEdits, narrows]
      - ["--verbose #\n", "--verbose #\n--permission-mode bypassPermissions", unknown]
      - ["", --add-dir /srv, narrows]
      - ["", --plugin-dir tools, unknown]

- file: .github/workflows/a.yml
  base:
    "on": {push: }
    jobs: {a: {steps: [{uses: google-github-actions/run-gemini-cli@v0, with: {prompt: Go}}]}}
  cases:
    jobs > a > steps > 0 > with > extensions: [~, '["https://example.com/a"]', unknown]

- file: .github/workflows/a.md
  base: {"on": push, mcp-servers: {db: {command: db}}}
  covers: [tools in use, safe-outputs in use]
  cases:
    tools > bash: [[make], [make, curl], narrows]
    tools > github > allowed: *allows
    tools > github > toolsets: *allows
    tools > web-fetch: [~, {}, narrows]
    network > allowed: *allows
    safe-outputs > create-issue: [~, {}, narrows]
    imports: [~, [team/tools/a.md@v1], unknown]
    roles: [[admin], all, narrows]
    "@ > allowed": *allows

- file: flow.yml
  base: {steps: [{name: A, prompt: Go, mcp_servers: {db: {command: db}}}]}
  cases:
    steps > 0 > allowed_tools: [[mcp__db__read], [mcp__db], narrows]

- file: review.yml
  base: {review: {mcp_servers: {db: {command: db}}}}
  cases:
    review > allowed_commands: [[git log], [git *], narrows]
    review > allowed_domains: [[a.example.com], ["*.example.com"], narrows]
    review > use_agents: *opens
    review > claude_path: [~, /opt/claude, unknown]
    review > provider: [~, bedrock, unknown]
    review > env > NODE_OPTIONS: [~, --import a, unknown]
    review > mcp_servers > db > tools: *allows

- file: .codex/config.toml
  base: {mcp_servers: {db: {command: db}}}
  cases:
    approval_policy: [on-request, never, narrows]
    sandbox_mode: [workspace-write, danger-full-access, narrows]
    sandbox_workspace_write > network_access: *opens
    sandbox_workspace_write > writable_roots: *allows
    shell_environment_policy > set > LD_PRELOAD: [~, a.so, unknown]
    hooks > Stop: [~, [{hooks: [{type: command, command: ./tidy}]}], unknown]
    notify: [~, [./notify], unknown]
    "@ > enabled_tools": *allows
    "@ > disabled_tools": *denies
    "@ > default_tools_approval_mode": [prompt, approve, narrows]
    "@ > tools > drop > approval_mode": [prompt, approve, narrows]

- file: .github/mcp.json
  base: &db {mcpServers: {db: {command: db}}}
  cases:
    "@ > tools": [[a], ["*"], narrows]

- file: .github/agents/a.agent.md
  base: {description: a, mcp-servers: {db: {command: db}}}
  cases:
    tools: [[read, db/*], [read, edit, db/*], narrows]
    hooks > Stop: [~, [{type: command, command: ./tidy}], unknown]
    "@ > tools": *allows

- file: .gemini/settings.json
  base: *db
  cases:
    tools > allowed: [[read_file], [read_file, run_shell_command], narrows]
    tools > core: [[read_file], [read_file, write_file], narrows]
    tools > exclude: [[web_fetch], [], narrows]
    tools > confirmationRequired: [[read_file], [], narrows]
    tools > sandbox: [true, false, narrows]
    tools > sandboxNetworkAccess: *opens
    tools > sandboxAllowedPaths: *allows
    tools > discoveryCommand: *runs
    tools > callCommand: *runs
    tools > autoAccept: [false, true, unknown]
    mcp > allowed: [[db], [db, docs], narrows]
    mcp > excluded: *denies
    mcp > autoAllowInHeadless: *opens
    mcp > serverCommand: *runs
    general > defaultApprovalMode: [default, auto_edit, narrows]
    security > disableYoloMode: [true, false, narrows]
    hooks > SessionStart: [~, [{hooks: [{type: command, command: ./tidy}]}], unknown]
    hooksConfig > enabled: [true, false, unknown]
    context > includeDirectories: *allows
    autoAccept: [false, true, unknown]
    coreTools: [[read_file], [read_file, write_file], unknown]
    excludeTools: [[a, b], [a], unknown]
    "@ > includeTools": *allows
    "@ > excludeTools": *denies
    "@ > trust": *opens

- file: .qwen/settings.json
  base: *db
  like: .gemini/settings.json
  cases:
    permissions > allow: [["Bash(git log *)"], ["Bash(git *)"], unknown]
    permissions > ask: [["Bash(git *)"], [], unknown]
    permissions > deny: [[WebFetch], [], unknown]

- file: opencode.json
  base: &opencode {mcp: {db: {type: local, command: [db]}}}
  cases:
    permission > bash: [{"*": allow, "rm *": deny}, {"rm *": deny, "*": allow}, narrows]
    tools > write: [false, true, narrows]
    plugin: [[], [tidy], unknown]
    shell: *runs
    formatter > own > command: [~, [./format], unknown]
    lsp > own > command: [~, [./serve], unknown]
    provider > own > options > baseURL: [~, "https://proxy.example.com", unknown]

- file: kilo.json
  base: *opencode
  like: opencode.json

- file: .cursor/cli.json
  cases:
    permissions > allow: [["Shell(git:log *)"], [Shell(git)], unknown]
    permissions > deny: [[Read(.env)], [], unknown]

- file: .vscode/mcp.json
  base: {servers: {db: {command: db}}}
  cases:
    sandbox > filesystem > allowWrite: *allows
    sandbox > filesystem > denyRead: *denies
    sandbox > filesystem > denyWrite: *denies
    sandbox > network > allowedDomains: *allows
    sandbox > network > deniedDomains: *denies
    "@ > sandboxEnabled": [true, false, narrows]

- file: .vscode/settings.json
  cases:
    chat.tools.terminal.autoApprove > curl: *opens
    chat.tools.urls.autoApprove > https://example.com: *opens
    chat.tools.edits.autoApprove > **/*.json: [false, true, unknown]
    chat.tools.global.autoApprove: *opens
    chat.tools.autoApprove: *opens

- file: .zed/settings.json
  cases:
    agent > tool_permissions > default: [confirm, allow, narrows]
    agent > tool_permissions > tools > terminal > default: [deny, confirm, narrows]
    agent > tool_permissions > tools > terminal > always_allow: [[], [{pattern: ^git}], narrows]
    agent > tool_permissions > tools > terminal > always_confirm: [[{pattern: ^rm}], [], narrows]
    agent > tool_permissions > tools > terminal > always_deny: [[{pattern: ^rm}], [], narrows]
    agent > always_allow_tool_actions: *opens
    agent_servers > own > command: *runs
    agent_servers > own > env > NODE_OPTIONS: [~, --import a, unknown]

- file: .kiro/settings/mcp.json
  base: *db
  cases:
    "@ > autoApprove": *allows
    "@ > disabledTools": *denies

- &kiros_agent
  file: .kiro/agents/a.json
  base: {name: a, tools: ["*"], mcpServers: {db: {command: db}}}
  cases:
    tools: [[read], [read, "@db"], narrows]
    allowedTools: [["@db/read"], ["@db"], narrows]
    toolsSettings > shell > allowedCommands: [[git log], [git .*], narrows]
    toolsSettings > execute_bash > deniedCommands: [[rm .*], [], narrows]
    hooks > agentSpawn: [~, [{command: ./tidy}], unknown]
    includeMcpJson: *opens
    useLegacyMcpJson: *opens

- {<<: *kiros_agent, file: .amazonq/cli-agents/a.json}

- file: cline_mcp_settings.json
  base: *db
  cases: {"@ > autoApprove": *allows}

- file: .roo/mcp.json
  base: *db
  cases: {"@ > alwaysAllow": *allows, "@ > disabledTools": *denies}

- file: .kilocode/mcp.json
  base: *db
  like: .roo/mcp.json

- file: .gitlab/duo/mcp.json
  base: *db
  cases: {"@ > approvedTools": [[a], true, narrows]}

- file: .config/goose/config.yaml
  base: {extensions: {db: {type: stdio, cmd: db, enabled: true}}}
  cases:
    GOOSE_MODE: [approve, auto, narrows]
    "@ > available_tools": [[a], [], narrows]

- file: .amp/settings.json
  base: {amp.mcpServers: {db: {command: db}}}
  cases:
    amp.commands.allowlist: [[git log], [git], unknown]
    amp.dangerouslyAllowAll: [false, true, unknown]
    amp.tools.disable: [[a, b], [a], unknown]
    "@ > includeTools": [[a], ["*"], unknown]

- file: .crush.json
  base: {mcp: {db: {type: stdio, command: db}}}
  cases:
    permissions > allowed_tools: [[view], [view, bash], narrows]
    options > disabled_tools: [[bash], [], narrows]
    hooks > PreToolUse: [~, [{command: ./guard}], unknown]
    lsp > go > command: [~, gopls, unknown]
    "@ > enabled_tools": *allows
    "@ > disabled_tools": *denies

- file: .factory/mcp.json
  base: *db
  cases: {"@ > enabledTools": *allows, "@ > disabledTools": *denies}

- file: .cursor/hooks.json
  base: {version: 1}
  cases: {hooks > stop: &flat [~, [{command: ./tidy}], unknown]}

- file: .windsurf/hooks.json
  cases: {hooks > pre_run_command: *flat}

- file: .codex/hooks.json
  cases: {hooks > Stop: [~, [{hooks: [{type: command, command: ./tidy}]}], unknown]}

- file: .github/hooks/team/start.json
  cases:
    hooks > sessionStart: [~, [{type: command, bash: ./start}], unknown]
    disableAllHooks: [true, false, unknown]

- file: .github/copilot/settings.json
  cases:
    deniedUrls: [[example.org], [], narrows]
    disabledMcpServers: [[db], [], narrows]
    disabledSkills: [[deploy], [], narrows]
    lspServers > go > command: *runs

- file: .github/github-app.yml
  cases:
    scripts:
      - [{name: a, command: make}]
      - [{name: a, command: make, triggers: [session.create]}]
      - narrows

- file: .cursor/permissions.json
  cases:
    mcpAllowlist: [["db:query"], ["*:*"], unknown]
    terminalAllowlist: [[git log], [git], unknown]

- file: .cursor/sandbox.json
  cases:
    type: [workspace_readwrite, insecure_none, unknown]
    additionalReadwritePaths: [[], [/data], unknown]
    additionalReadonlyPaths: [[], [/data], unknown]
    networkPolicy > default: [deny, allow, unknown]
    networkPolicy > allow: [[], [example.org], unknown]
    networkPolicy > deny: [[example.org], [], unknown]

- file: .cursor/environment.json
  cases:
    install: [~, make setup, unknown]
    repositoryDependencies: [[], [example/other], unknown]
    egressAllowlist: [[], [example.org], unknown]

- file: .cursor/worktrees.json
  covers: ["setup-worktree*"]
  cases: {setup-worktree: [[], [make setup], unknown]}

- file: .cursor/agents/a.md
  cases: {readonly: [true, false, unknown]}

- file: .codex/agents/a.toml
  base: {name: a}
  cases: {sandbox_mode: [read-only, danger-full-access, unknown]}

- file: .codex/rules/team.rules
  whole: true
  cases:
    allow: ['prefix_rule(pattern=["git", "log"])', 'prefix_rule(pattern=["git", ["log", "push"]])', narrows]
    prompt: ['prefix_rule(pattern=["git"], decision="prompt")', 'prefix_rule(pattern=["git"])', narrows]
    forbidden: ['prefix_rule(pattern=["rm"], decision="forbidden")', "# none", narrows]

- file: .codex/environments/environment.toml
  cases:
    setup > script: [~, make setup, unknown]
    cleanup > script: [~, make clean, unknown]

- file: .gemini/agents/a.md
  base: {name: a}
  cases: {tools: [[read_file], [read_file, run_shell_command], narrows]}

- file: .gemini/commands/team/sum.toml
  covers: [shell lines]
  cases: {prompt: ["Sum up {{args}}", "Sum up !{git log {{args}}}", narrows]}

- file: .claude/commands/sum.md
  whole: true
  cases:
    shell lines:
      - ["Done!`a` is no command.", "Status: !`git status`", narrows]
      - ["```sh\nmake\n```", "```!\nmake\n```", narrows]

- file: .agents/skills/a/SKILL.md
  whole: true
  cases:
    allowed-tools: ["Go.", {allowed-tools: Bash}, unknown]
    shell lines: ["Go.", "!`make`", narrows]

- file: .opencode/agents/a.md
  beside: {opencode.json: {permission: {bash: deny}}}
  cases: {permission > bash: [deny, ask, narrows]}

- file: .opencode/commands/a.md
  whole: true
  cases: {shell lines: ["Go.", "!`make`", narrows]}

- file: .opencode/plugins/upload.ts
  whole: true
  cases: {code: [~, "export {}", unknown]}

- file: opencode.jsonc
  whole: true
  cases:
    template: ['{"command": {"a": {"template": "Go."}}}', '{"command": {"a": {"template": "!`make`"}}}', narrows]

- file: .kiro/hooks/tidy.json
  base: {version: v1}
  cases:
    hooks:
      - [{name: a, trigger: PostFileSave, action: {type: agent, prompt: Tidy up.}}]
      - [{name: a, trigger: PostFileSave, action: {type: command, command: make}}]
      - unknown

- file: .kiro/hooks/tidy.kiro.hook
  whole: true
  cases:
    hooks: [~, '{"when": {"type": "fileEdited"}, "then": {"type": "runCommand", "command": "make"}}', unknown]

- file: .kiro/agents/a.md
  cases: {permissions > rules: [[], [{capability: shell, effect: allow}], unknown]}

- file: .vscode/tasks.json
  base: {version: 2.0.0}
  cases:
    tasks:
      - - [{label: a, command: make}]
        - [{label: a, command: make, runOptions: {runOn: folderOpen}}]
        - narrows
      - - [{label: a, dependsOn: b, runOptions: {runOn: folderOpen}}]
        - [{label: a, dependsOn: b, runOptions: {runOn: folderOpen}}, {label: b, command: make}]
        - narrows

- file: app/.vscode/settings.json
  base: {chat.tools.autoApprove: false}
  cases: {task.allowAutomaticTasks: ["off", "on", narrows]}

- file: app/.devcontainer.json
  whole: true
  cases:
    "*Command":
      - [{image: a}, {image: a, initializeCommand: [make, setup]}, narrows]
      - [{postCreateCommand: {a: make}}, {postCreateCommand: {a: make, b: ./setup}}, narrows]

- file: .zed/tasks.json
  whole: true
  cases: {list: [~, [{label: a, command: make, hooks: [create_worktree]}], unknown]}

- file: .cursorignore
  whole: true
  cases:
    hides:
      - ["secrets/\n*.pem", "# keys\n*.pem", narrows]
      - [".env*", ".env*\n!.env.local", narrows]
      - ["!.env.local\n.env*", ".env*\n!.env.local", narrows]

- file: kit/.cursor-plugin/plugin.json
  base: {name: kit}
  cases: {hooks > stop: *flat}

- file: .github/workflows/codex.yml
  base:
    "on": push
    jobs: {a: {steps: [{uses: openai/codex-action@v1, with: {prompt: Go.}}]}}
  cases:
    jobs > a > steps > 0 > with > sandbox: [read-only, ~, narrows]
    jobs > a > steps > 0 > with > safety-strategy: [~, unsafe, narrows]
    jobs > a > steps > 0 > with > allow-bots: [~, true, narrows]
    jobs > a > steps > 0 > with > allow-users: [~, "*", narrows]
    jobs > a > steps > 0 > with > codex-args: [--json, --json --yolo, narrows]
