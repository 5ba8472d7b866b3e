name: Triage
description: Labels an issue.
runs:
  using: composite
  steps:
    - uses: anthropics/claude-code-action@v1
      with:
        prompt: Label this issue.
        claude_args: --allowedTools "mcp__github__search_issues,mcp__github__get_issue,mcp__github__update_issue"
