"""What a manifest, or a marketplace's entry, says that its plugin consists of."""

from mcplint.base.paths import join
from mcplint.base.words import closest, quote
from mcplint.clients.plugins import components, membership
from mcplint.clients.plugins.membership import (
    CLAUDE_FOLDER,
    CODEX_FOLDER,
    SERVERS_FILE,
    SERVERS_KEY,
)
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.server_keys import mcp_servers_key, under_wrong_key
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import scalar_at
from mcplint.formats.validation import Validation
from mcplint.model.document import NamedValue
from mcplint.model.faults import Fault, Related, Severity
from mcplint.model.grants import grants_in
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of
from mcplint.values.matchers import tool_matchers

_READ_APART = (SERVERS_KEY, "hooks", "source", "strict", "plugin folder")
_BUNDLE_SUFFIXES = (".mcpb", ".dxt")


class Declaration:
    def __init__(
        self,
        draft: Draft,
        node: Node,
        folder: str | None,
        servers_format: Format,
        validation: Validation,
    ) -> None:
        """`folder` is None for a plugin that is fetched from elsewhere."""
        self._draft = draft
        self._node = node
        self._folder = folder
        self._format = servers_format
        self._validation = validation
        self._servers: dict[str, Server] = {}
        self._unread: list[Node] = []
        """The paths and URLs of servers that could not be looked at."""

    def read(self, name: str, reads_defaults: bool = True) -> None:
        """`reads_defaults` takes in the files that a plugin has without naming them."""
        draft, client = self._draft, self._format.client
        for each in membership.one_or_many(self._node.get(SERVERS_KEY)):
            self._read_servers(each)
        self._check_servers_key()
        self._check_channels()
        settings = self._settings()
        hooks = components.hooks_of(draft, self._node, self._folder, reads_defaults)
        if hooks:
            settings["hooks"] = hooks
        if self._folder is not None and self._format.plugin_folder != CODEX_FOLDER:
            settings |= components.other_files(draft, self._node, self._folder, reads_defaults)
        own_client = draft.format.client._replace(plugin=client.plugin)
        if (
            self._servers
            or any(grants_in(settings, own_client.permissions.keys))
            or not self._folder
        ):
            written = entries_of(self._node)
            settings |= {key: written[key] for key in ("source", "strict") if key in written}
        session = Session(
            name=name,
            path=draft.path,
            client=own_client,
            span=self._node.span,
            servers=self._servers,
            settings=settings | self._listed_folder(),
            hook_matchers=tool_matchers(hooks.value if hooks else None),
            complete=not self._unread,
        )
        if session.hook_matchers:
            session = membership.with_plugins_servers(draft.workspace, session)
        draft.sessions.append(session)
        if self._folder is not None and self._format.plugin_folder == CLAUDE_FOLDER:
            components.read_markdown(draft, self._node, self._folder, client.plugin, reads_defaults)

    def _listed_folder(self) -> dict[str, Entry]:
        """Settings enable a plugin by its name, so it matters which folder the name stands for."""
        draft, source = self._draft, self._node.scalar("source")
        if source is None or self._folder is None:
            return {}
        folder = draft.workspace.files.relative(self._folder, draft.project_folder or ".")
        return {"plugin folder": Entry(source, scalar_at(source.span, folder))}

    def _read_servers(self, node: Node) -> None:
        if isinstance(node, Mapping):
            client, layer = self._format.client, self._draft.format.kind
            for entry in node.entries.values():
                server = read_server(entry, client, layer, self._validation, Scope({}))
                self._draft.servers.append(server)
                self._add(server)
        elif isinstance(node, Scalar):
            self._follow(node)

    def _add(self, server: Server) -> None:
        earlier = self._servers.get(server.name)
        if earlier and earlier.key is not server.key:
            message = f"the plugin has another server named {quote(server.name)}, so one is lost"
            related = (Related(earlier.key.span, "the other one"),)
            fault = Fault(server.key.span, message, "keep one, or rename one", related=related)
            self._draft.ignored_settings.append(fault)
        self._servers[server.name] = server

    def _follow(self, named: Scalar) -> None:
        draft, folder = self._draft, self._folder
        if named.text.endswith(_BUNDLE_SUFFIXES):
            message = "mcplint does not open a bundle, so its server is not checked"
            self._not_read(named, message, "read the bundle's `manifest.json` yourself", "note")
            return
        if folder is None or "://" in named.text:
            message = "this file is fetched from elsewhere, so its servers are not checked"
            self._not_read(named, message, "check it where it is kept", "note")
            return
        path = join(folder, named.text)
        if not components.may_follow(draft, named, path):
            self._unread.append(named)
            return
        draft.consulted.add(path)
        if not draft.workspace.files.is_listed(path):
            message = f"{quote(path)} does not exist, so the plugin loads without its servers"
            help = "correct the path, which starts from the plugin's folder"
            self._not_read(named, message, help, "warning")
        elif format := self._format_for(folder, path):
            document = membership.read_servers(draft.workspace, format, path, {})
            draft.absorb(document)
            draft.parts.add(path)
            for server in document.servers:
                self._add(server)

    def _format_for(self, folder: str, path: str) -> Format | None:
        """None for a file that is checked already: by itself, or with the other manifest."""
        if path == join(folder, SERVERS_FILE):
            return None
        workspace, format = self._draft.workspace, self._format
        if format.other_plugin is None:
            # This is Codex's manifest, and Claude's may name the same file.
            manifest = membership.manifest_in(workspace, folder)
            if manifest and path in membership.named_paths(manifest, SERVERS_KEY, folder):
                return None
        elif membership.is_named_by_codex(workspace, folder, path):
            format = membership.for_both(format, format.other_plugin)
        return format._replace(paths=(), other_plugin=None, plugin_folder=membership.ANY_FOLDER)

    def _not_read(self, named: Scalar, message: str, help: str, severity: Severity) -> None:
        self._unread.append(named)
        if not any(violation.node is named for violation in self._validation.violations):
            self._draft.missing_files.append(Fault(named.span, message, help, severity))

    def _check_servers_key(self) -> None:
        name = mcp_servers_key(self._node)
        if name and self._node.get(SERVERS_KEY) is None:
            key, client = entries_of(self._node)[name].key, self._format.client
            self._draft.misplaced.append(under_wrong_key(key, self._node, SERVERS_KEY, client))

    def _check_channels(self) -> None:
        channels = self._node.items_at("channels")
        if not channels or self._unread or self._folder is None:
            return
        known = membership.servers_of(self._draft.workspace, self._folder) | self._servers
        for name in filter(None, (channel.scalar("server") for channel in channels)):
            if name.text not in known:
                guess = closest(name.text, known)
                help = f"did you mean {quote(guess)}?" if guess else "add it, or remove the channel"
                message = f"this channel needs a server named {quote(name.text)}, and has none"
                self._draft.ignored_settings.append(Fault(name.span, message, help))

    def _settings(self) -> dict[str, Entry]:
        written = entries_of(self._node)
        settings = {name: entry for name, entry in written.items() if name not in _READ_APART}
        if self._unread:
            unread = Sequence(self._node.source, self._unread)
            settings[SERVERS_KEY] = Entry(written[SERVERS_KEY].key, unread)
        for table in membership.tables_with_options(self._node):
            for name, (_, option) in table.entries_at("userConfig").items():
                self._note_default(name, option)
        return settings

    def _note_default(self, name: str, option: Node) -> None:
        if default := option.scalar("default"):
            is_sensitive = option.text_at("sensitive") == "true"
            self._draft.named_values.append(NamedValue("secret" if is_sensitive else name, default))
