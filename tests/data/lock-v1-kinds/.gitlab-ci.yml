review:
  variables:
    TOOLS: mcp__docs__search
  script:
    - |
      cat > /tmp/servers.json <<'END'
      {"mcpServers": {"docs": {"type": "http", "url": "https://docs.example.com/mcp"}}}
      END
    - claude -p "Review it" --mcp-config /tmp/servers.json --allowedTools "$TOOLS"
