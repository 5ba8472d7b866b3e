"""A client is a program that starts servers. This is what sets one apart from another.

Rules ask the client, and never the kind of file. Each default is what most clients do.
"""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple

from mcplint.model.calls import Call
from mcplint.model.decisions import Answer, Place, Rules
from mcplint.model.faults import Severity
from mcplint.model.grants import Grant, Keys
from mcplint.syntax.tree import Entry
from mcplint.values.patterns import literal
from mcplint.values.tools import as_tool_prefix

if TYPE_CHECKING:  # a session has a client
    from mcplint.model.session import Session

InForce = Callable[["Session", list[Grant]], Iterable[Grant]]


class Parsing(NamedTuple):
    """How strictly the client reads its file."""

    accepts_bom: bool = True
    scalar_for_string: Severity = "error"
    """How bad a number or a boolean is where the schema wants a string."""
    coerces_scalars: bool = False
    """It parses an unquoted number or boolean, and prints it again."""
    whole_numbers: tuple[str, ...] = ()
    """A server's fields where it refuses even `5.0`. A dot leads into a table."""


class NamePattern(NamedTuple):
    pattern: str
    severity: Severity
    outcome: str
    """Ends the sentence "the server name `x` ...", for a name that does not match."""


class Names(NamedTuple):
    """What a server may be called."""

    patterns: tuple[NamePattern, ...] = ()
    reserved: frozenset[str] = frozenset()
    rewritten: bool = False
    """In the names of tools, the client replaces odd characters with `_`, as Claude Code does."""
    has_plain_tool_names: bool = False
    """It does so too, but its rules are not Claude Code's."""


class Switch(NamedTuple):
    """A field of a server that means something when it has one value, as `trust: true` does."""

    field: str
    value: str

    def find(self, fields: Mapping[str, Entry]) -> Entry | None:
        entry = fields.get(self.field)
        if entry and str(entry.value.value).lower() == self.value:
            return entry
        return None


class Fields(NamedTuple):
    """The client's words for a server's fields, beside `command`, `args` and `env`."""

    urls: tuple[str, ...] = ("url",)
    """The first that is set counts."""
    headers: str = "headers"
    header_helper: str | None = None
    """A shell command that prints headers."""
    other_values: tuple[str, ...] = ()
    """More fields whose text may hold variables or credentials."""
    variable_names: tuple[str, ...] = ()
    """Fields whose values are the names of environment variables to pass on."""
    oauth_keys: tuple[str, ...] = ()
    in_milliseconds: tuple[str, ...] = ()
    """Timeouts, like `in_seconds`."""
    in_seconds: tuple[str, ...] = ()
    most_seconds: int | None = None
    """The longest timeout that it takes."""
    off_switch: Switch | None = None
    sandbox_switch: Switch | None = None
    ignored: Mapping[str, str] = MappingProxyType({})
    """Fields that other clients know and this one drops, each with what to do instead."""
    are_all_known: bool = True
    """False where the client may have more fields than mcplint knows of."""


class Transports(NamedTuple):
    """How the client tells a local server from a remote one."""

    local_types: tuple[str, ...] = ("stdio",)
    remote_types: tuple[str, ...] = ("http", "sse")
    """The first of each is the usual one."""
    url_needs_type: bool = False
    command_needs_type: bool = False
    missing_type: Severity = "error"
    sse_by_default: bool = False
    """It speaks SSE to a `url` that has no `type`."""
    url_may_be_empty: bool = False
    """With a remote `type`, an empty URL is a slot for the user to fill in."""
    trims_url: bool = True
    """It drops spaces before a URL."""
    tries_both: bool = False
    """It tries HTTP and then SSE, whatever `type` says."""
    http_only_keys: tuple[str, ...] = ()
    """The keys for a URL with which it never speaks SSE."""
    unknown_type: Severity = "error"
    wrong_type: Severity = "error"
    schemes: tuple[str, ...] = ("http", "https")
    """Empty for a client that starts local servers only."""
    local_only: tuple[str, ...] = ()
    """Fields that make the client refuse a remote server."""
    remote_only: tuple[str, ...] = ()
    """Fields that make the client refuse a local server."""
    empty_counts_as_set: bool = False
    """Even an empty `command` rules out a `url`, and the other way round."""
    parses_global_urls: bool = False
    """It parses a global server's URL when it starts, before any variable is expanded."""
    may_stand_alone: frozenset[str] = frozenset()
    """Fields that need no transport, as they adjust a server from the user's own settings."""
    standing_alone: Severity | None = "warning"
    """How bad a server with only such fields is. None where that is an ordinary kind of server."""

    @property
    def types(self) -> tuple[str, ...]:
        """Empty for a client that does not read `type`."""
        return self.local_types + self.remote_types


class Variables(NamedTuple):
    """Which variables the client fills in."""

    forms: frozenset[str] = frozenset()
    """As `values.variables` names them, such as `${env:V}`."""
    spelling: str = ""
    """The best form for an environment variable. Empty if the client has none."""
    alternative: str = ""
    """What to do instead, in a client that has none."""
    kept_from_remotes: frozenset[str] = frozenset()
    """Variables that become empty in a URL or a header."""
    own_names: frozenset[str] = frozenset()
    """Names that it fills in as `${NAME}`, though it takes no environment variable that way."""
    only_in: tuple[str, ...] = ()
    """The fields in which it fills them in, if that is not all."""
    runs_commands: bool = False
    """It runs a `$(command)` in a value when it loads the file."""
    are_all_known: bool = True
    """False where the client may fill in more forms than mcplint knows of."""
    secret_spelling: str = ""
    """The best form for a credential, where that differs."""
    contexts: tuple[str, ...] = ()
    """What a `${{ }}` may start with, if not everything."""
    secret_prefix: str = ""
    """It passes on only the secrets whose names start with this."""

    def spell_secret(self, name: str) -> str:
        return (self.secret_spelling or self.spelling).replace("V", name)

    def spell(self, name: str) -> str:
        return self.spelling.replace("V", name)

    @property
    def home(self) -> str:
        """The variable for the home folder. Empty if the client has none."""
        return "${userHome}" if "${userHome}" in self.forms else self.spell("HOME")


class Starting(NamedTuple):
    """What the client does with a local server's command line."""

    splits_command: bool = False
    command_is_a_list: bool = False
    """`command` is written as a list of the executable and its arguments."""
    expands_tilde: bool = False
    needs_absolute_paths: bool = False
    is_shared: bool = False
    """Its file lies in a project, so the line must work on everyone's machine."""


class Environment(NamedTuple):
    """The variables that a server's process, or a header helper, gets from the client."""

    inherits: Literal["all", "no-secrets", "basic"] = "basic"
    """How much of the client's own environment. `basic` is `HOME`, `PATH` and a few more."""
    files: tuple[str, ...] = ()
    """The project's files of variables, which it loads by itself."""
    project_folder: tuple[str, ...] = ()
    """Variables that it sets to the project's folder."""
    plugin_folder: tuple[str, ...] = ()
    """Variables that, in a plugin, stand for a folder. Outside a project, that is the plugin's."""
    server_name: tuple[str, ...] = ()
    """Variables that tell a header helper which server it is run for, like `server_url`."""
    server_url: tuple[str, ...] = ()
    helper_passes: str | None = None
    """A server's list of the variables that its header helper gets."""


class Examples(NamedTuple):
    """How the client's files allow one command and one domain, for a finding's help."""

    command: str = ""
    domain: str = ""


class Dead(NamedTuple):
    help: str
    meant: str | None = None
    """The rule as it should be written, if there is no doubt."""
    severity: Severity | None = None
    """Given where the rule does match a little."""


class Permissions(NamedTuple):
    """Who decides whether a tool may run."""

    granted_by: Literal["step", "job", "server", "user"] = "user"
    """A step's own list, that of a CI job, the server's own list, or a person who is asked."""
    keys: Keys = MappingProxyType({})
    """What the keys beside the servers mean."""
    server_keys: Keys = MappingProxyType({})
    """What a server's fields mean, for those that are about its tools or its limits."""
    tools: frozenset[str] = frozenset()
    """Its names for its built-in tools, where most of them are known."""
    why_dead: Callable[[Grant], Dead | None] | None = None
    """For a rule that matches nothing, or not what it was meant to."""
    tools_key: str | None = None
    """Of those, the list of the only tools that it offers."""
    servers_run_unasked: bool = False
    """Each tool of a server runs, unless a rule says otherwise."""
    in_force: InForce | None = None
    """For what no single key says: defaults, and keys that override or need one another."""
    answer: Callable[[Rules, Call, Place], Answer] | None = None
    """For a client that takes a call apart in its own way before it looks at its rules."""
    examples: Examples = Examples()
    ends_with_its_file: bool = False
    """The file is an agent or a skill. Nothing runs on without it, as a client would."""
    reads_untrusted_text: bool = False
    gitlab_variables: Severity | None = None
    """How bad it is to hand a server a GitLab variable."""

    @property
    def asks_the_user(self) -> bool:
        return self.granted_by == "user"


class Plugin(NamedTuple):
    """The plugin of Claude Code's that a file belongs to."""

    name: str
    folder: str
    options: frozenset[str]
    """The keys that `${user_config.KEY}` may have."""

    def server_name(self, name: str) -> str:
        """What rules and the names of tools call one of its servers."""
        return f"plugin_{self.name}_{name}"


class Client(NamedTuple):
    name: str
    role: str = ""
    """Such as `skill`, where one program has files with different keys."""
    parsing: Parsing = Parsing()
    names: Names = Names()
    fields: Fields = Fields()
    transports: Transports = Transports()
    variables: Variables = Variables()
    starting: Starting = Starting()
    environment: Environment = Environment()
    permissions: Permissions = Permissions()
    is_second_hand: bool = False
    """What it refuses is known only from others' accounts, so none of that is an error."""
    plugin: Plugin | None = None

    @property
    def label(self) -> str:
        """Locks store it."""
        return f"{self.name} {self.role}".strip()

    def with_keys(self, keys: Keys, role: str = "") -> "Client":
        return self._replace(permissions=self.permissions._replace(keys=keys), role=role)

    def in_rules(self, server: str) -> str:
        """What its rules call a server."""
        is_respelt = self.names.rewritten or self.names.has_plain_tool_names
        return as_tool_prefix(server) if is_respelt else literal(server)
