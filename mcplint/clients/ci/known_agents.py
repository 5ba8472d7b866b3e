"""The agents other than Claude Code, by the actions and the commands that start them."""

import re
from typing import NamedTuple

CODEX = "Codex"
IN_A_PROGRAM = "An agent"
ACTIONS = {
    "codex-action": CODEX,
    "ask-bonk": "OpenCode",
    "ask-bonk/github": "OpenCode",
    "opencode/github": "OpenCode",
    "claude-code-security-review": "Claude Code Security Review",
    "gemini-cli-action": "Gemini CLI in a script",
    "qwen-code-action": "Qwen Code",
    "droid-action": "Factory Droid",
    "openhands-github-action": "OpenHands",
    "junie-github-action": "Junie",
    "jules-action": "Jules",
    "jules-invoke": "Jules",
    "augment-agent": "Auggie",
    "warp-agent-action": "Warp",
    "oz-agent-action": "Warp",
    "letta-code-action": "Letta Code",
    "pr-agent": "PR-Agent",
    "pullfrog": "Pullfrog",
    "ai-inference": "GitHub Models",
}
"""By their names without the owner, so that a fork counts too."""


class Program(NamedTuple):
    agent: str
    runs_with: str
    """Matches an argument with which it works on a prompt, and does not just install or log in."""
    package: str = ""


_PROMPT = r"-p|--prompt|--print"
PROGRAMS = {
    "codex": Program(CODEX, "exec|e|review", "@openai/codex"),
    "gemini": Program(
        "Gemini CLI in a script", f"{_PROMPT}|-y|--yolo|--approval-mode", "@google/gemini-cli"
    ),
    "qwen": Program("Qwen Code", f"{_PROMPT}|-y|--yolo|--approval-mode", "@qwen-code/qwen-code"),
    "copilot": Program("Copilot CLI", rf"{_PROMPT}|--yolo|--allow-[\w-]+", "@github/copilot"),
    "opencode": Program("OpenCode", "run", "opencode-ai"),
    "cursor-agent": Program("Cursor CLI", f"{_PROMPT}|--force"),
    "aider": Program("Aider", r"-m|--message|--message-file|--yes[\w-]*", "aider-chat"),
    "goose": Program("Goose", "--text|-t|--recipe|--instructions"),
    "droid": Program("Factory Droid", "exec"),
    "amp": Program("Amp", "-x|--execute", "@sourcegraph/amp"),
    "kiro-cli": Program("Kiro", "chat"),
    "crush": Program("Crush", "run"),
    "cline": Program("Cline", "-y|--yolo"),
    "auggie": Program("Auggie", _PROMPT, "@augmentcode/auggie"),
    "openhands": Program("OpenHands", "-t|--task|--headless"),
}
NAMES = tuple(
    sorted({*ACTIONS.values(), *(program.agent for program in PROGRAMS.values()), IN_A_PROGRAM})
)
APPROVES_ALL = (
    r"-y|--yolo|--approval-mode=yolo|--dangerously-(?:bypass|skip|allow)[\w-]+|--force"
    r"|--allow-all(?:-tools)?|--trust-all-tools|--yes-always|--skip-permissions-unsafe"
)
_SDKS = (
    *("claude_agent_sdk", "claude_code_sdk", "@anthropic-ai/claude-agent-sdk"),
    *("@anthropic-ai/claude-code", "@openai/codex-sdk", "@github/copilot-sdk", "@opencode-ai/sdk"),
)
_IMPORTS = r"""(?:from|import|require\()\s*["']?"""
_STARTED_WITH_A_LIST = (
    r"""["'](?:claude|codex|gemini|copilot)["'],\s*\[?\s*["'](?:-p|--print|exec)["']"""
)

_REST_OF_THE_COMMAND = r"""(?:@\S*)?["']?\s(?:[^\n]|\\\n){0,2000}?(?<!\S)"""
_A_RUN = "|".join(
    rf"(?:{'|'.join(map(re.escape, filter(None, (name, program.package))))})"
    rf"{_REST_OF_THE_COMMAND}(?:{program.runs_with})(?![\w-])"
    for name, program in PROGRAMS.items()
)
LOOKS_LIKE_ANOTHER_RUN = rf"(?<![\w.-])(?:{_A_RUN})"
_BY_PACKAGE = {program.package: program for program in PROGRAMS.values() if program.package}
_WORDS = (*PROGRAMS, *_BY_PACKAGE)


def names_another_agent(text: str) -> bool:
    if "@" in text and any(f"/{action}@" in text for action in ACTIONS):
        return True
    words = [word for word in _WORDS if word in text]
    has_a_word = any(f"{word}{end}" in text for word in words for end in ' @"')
    return has_a_word and (bool(re.search(LOOKS_LIKE_ANOTHER_RUN, text)) or uses_an_sdk(text))


def uses_an_sdk(program: str) -> bool:
    """For one that is no shell script. It may also start the agent with a list of words."""
    if any(sdk in program and re.search(rf"{_IMPORTS}{sdk}\b", program) for sdk in _SDKS):
        return True
    return bool(re.search(_STARTED_WITH_A_LIST, program))


def other_agent_at(words: list[str]) -> tuple[int, str] | None:
    """Which word starts one, and its name. Any program may wrap it."""
    for index, word in enumerate(words):
        package = re.sub(r"(?<=.)@[^/]*$", "", word)
        if program := _BY_PACKAGE.get(package) or PROGRAMS.get(package.rpartition("/")[2]):
            rest = [each.partition("=")[0] for each in words[index + 1 :]]
            if any(re.fullmatch(program.runs_with, each) for each in rest):
                return index, program.agent
    return None
