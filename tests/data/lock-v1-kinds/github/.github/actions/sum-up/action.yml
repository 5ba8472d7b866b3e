inputs:
  tools: {default: Read}
runs:
  using: composite
  steps:
    - uses: anthropics/claude-code-base-action@beta
      with:
        mcp_config: ci/servers.json
        allowed_tools: ${{ inputs.tools }}
