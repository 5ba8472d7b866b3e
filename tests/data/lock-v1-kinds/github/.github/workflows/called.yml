on:
  workflow_call:
    inputs:
      tools: {type: string, default: Grep}
jobs:
  work:
    runs-on: ubuntu-latest
    steps:
      - run: npx @anthropic-ai/claude-code -p Go --allowedTools "${{ inputs.tools }}"
