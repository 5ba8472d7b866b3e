"""The one list of formats.

The walk, the hook's pattern, `--kind`, `schema`, `diff` and the manual's tables all follow from it.
"""

from mcplint.clients import (
    agentic_workflows,
    amp,
    ci,
    claude_code,
    claude_desktop,
    cline,
    codegenesis,
    codex,
    continue_dev,
    copilot,
    crush,
    cursor,
    factory,
    front_matter,
    gemini,
    gitlab_duo,
    goose,
    ignore_files,
    junie,
    kiro,
    opencode,
    plugins,
    reviewer,
    unread,
    vscode,
    windsurf,
    zed,
)
from mcplint.clients.plugins import others

_ROWS = (
    codegenesis.PIPELINE,
    codegenesis.BUNDLE,
    reviewer.REVIEW,
    *claude_code.FORMATS,
    *front_matter.FORMATS,
    *claude_desktop.FORMATS,
    *codex.FORMATS,
    *copilot.FORMATS,
    *gemini.FORMATS,
    *opencode.FORMATS,
    *cursor.FORMATS,
    *vscode.FORMATS,
    *zed.FORMATS,
    *windsurf.FORMATS,
    *kiro.FORMATS,
    *junie.FORMATS,
    *cline.FORMATS,
    *continue_dev.FORMATS,
    *gitlab_duo.FORMATS,
    *goose.FORMATS,
    *amp.FORMATS,
    *crush.FORMATS,
    *factory.FORMATS,
    *agentic_workflows.FORMATS,
    *ignore_files.FORMATS,
    unread.SERVERS,
    unread.WHOLE_FILE,
)

FORMATS = {row.kind: row for row in _ROWS}
FORMATS |= {row.kind: row for row in plugins.formats(claude_code.SERVERS, codex.CONFIG)}
FORMATS |= {row.kind: row for row in others.formats()}
FORMATS["claude-code"] = FORMATS["claude-code"]._replace(other_plugin=FORMATS["codex-plugin"])
FORMATS |= ci.formats(FORMATS["claude-code"], gemini.GEMINI)
KINDS = [kind for kind, format in FORMATS.items() if format.is_read]
"""Those that a user can name."""
