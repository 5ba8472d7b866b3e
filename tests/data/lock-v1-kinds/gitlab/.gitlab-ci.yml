include:
  - local: ci/base.yml
variables:
  TOOLS: {value: mcp__docs__search, description: What the agent may use}
default:
  before_script:
    - export MODE=acceptEdits
review:
  extends: [.agent]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: {TOOLS: Bash}
  script:
    - |
      echo '{"mcpServers": {"docs": {"command": "npx", "args": ["docs@1.0.0"], "env": {"A": "b"}}}}' > servers.json
    - - claude -p Review --mcp-config servers.json --allowedTools "$TOOLS" --permission-mode $MODE
  after_script: claude -p Sum --settings '{"permissions":{"allow":["Read"]}}'
