"""The names of the folders and files that belong to an agent."""

from mcplint.values.arguments import names

AGENTS_FOLDERS = names(
    """.agent .agents .amazonq .amp .augment .claude .claude-plugin .cline .clinerules .codeium
    .codex .codex-plugin .continue .copilot .crush .cursor .cursor-plugin .devin .factory .gemini
    .goose .grok .junie .kilo .kilocode .kiro .opencode .openhands .pi .qwen .roo .trae .windsurf"""
)
IGNORE_FILES = names(
    """.aiderignore .aiexclude .aiignore .clineignore .codeiumignore .cursorignore .geminiignore
    .kilocodeignore .kiroignore .qwenignore .rooignore .windsurfignore"""
)
