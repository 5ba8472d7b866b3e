GOOSE_MODE: approve
extensions:
  developer:
    type: builtin
    enabled: true
  notes:
    type: stdio
    cmd: notes-server
    args: [--read-only]
    envs:
      LEVEL: low
    env_keys: [NOTES_TOKEN]
    enabled: true
    available_tools: [search, list]
  docs:
    type: streamable_http
    uri: https://docs.example.com/mcp
    timeout: 300
