on:
  issue_comment: {types: [created]}
  workflow_dispatch:
    inputs:
      tools: {default: Read}
permissions: {contents: read}
env:
  TOOLS: mcp__docs__search
defaults:
  run: {shell: bash, working-directory: .}
jobs:
  answer:
    if: github.actor == 'octocat'
    runs-on: ubuntu-latest
    permissions: {issues: write}
    strategy:
      matrix: {model: [small, large]}
    steps:
      - uses: actions/checkout@v4
        with: {ref: main}
      - name: Answer
        uses: anthropics/claude-code-action@v1
        env: {DOCS_TOKEN: "${{ secrets.DOCS_TOKEN }}"}
        with:
          prompt: Answer ${{ github.event.comment.body }}
          allowed_non_write_users: "*"
          settings: '{"permissions": {"allow": ["Bash(git log *)"], "deny": ["WebFetch"]}}'
          claude_args: |
            --mcp-config '{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs@1.0.0"], "env": {"TOKEN": "${{ secrets.DOCS_TOKEN }}"}}}}'
            --allowedTools "${{ env.TOOLS }},Read"
      - id: script
        run: |
          cat > servers.json <<END
          {"mcpServers": {"wiki": {"type": "http", "url": "https://wiki.example.com/mcp", "headers": {"Authorization": "Bearer $WIKI"}}}}
          END
          claude mcp add notes -e A=b -- uvx notes==1.0
          claude mcp add-json files '{"command": "files", "args": ["~/a"]}'
          claude -p Go --mcp-config servers.json ci/servers.json --allowedTools "$TOOLS" --permission-mode acceptEdits
      - uses: ./.github/actions/sum-up
        with: {tools: mcp__docs}
      - uses: google-github-actions/run-gemini-cli@v0
        with:
          settings: '{"mcpServers": {"docs": {"httpUrl": "https://docs.example.com/mcp", "includeTools": ["search"], "trust": true}}}'
  again:
    needs: answer
    uses: ./.github/workflows/called.yml
    with: {tools: Read}
    secrets: inherit
