name: Team servers
version: 1.0.0
schema: v1
mcpServers:
  - name: notes
    command: notes-server
    env:
      NOTES_TOKEN: ${{ secrets.NOTES_TOKEN }}
  - name: docs
    type: streamable-http
    url: https://docs.example.com/mcp
    requestOptions:
      headers:
        X-Team: writers
