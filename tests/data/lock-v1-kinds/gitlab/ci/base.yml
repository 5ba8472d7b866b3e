.agent:
  image: node:22
  variables: {WIKI: "https://wiki.example.com/mcp"}
  before_script:
    - claude mcp add --transport http wiki "$WIKI" --header "X-Team:$TEAM"
