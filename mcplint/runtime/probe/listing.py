"""Asks one server for its tools and prompts, and calls none."""

import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, NamedTuple

import anyio
from mcp import Client, MCPError, types
from mcp.client import Transport

from mcplint import __version__
from mcplint.model.tools import Offer, ToolDefinition
from mcplint.runtime.cancel import Cancel
from mcplint.runtime.probe.commands import helper_headers
from mcplint.runtime.probe.connection import Command, Connection, ProbeFailed, Remote
from mcplint.runtime.probe.limits import MOST_PAGES, Limits, counted
from mcplint.runtime.probe.remote import RemoteServer, network_failure
from mcplint.runtime.probe.stdio import local_server
from mcplint.values.masking import Redactor

_WITH_HANDSHAKE = "legacy"
_WITH_DISCOVERY = "auto"
"""For a server that has only the stateless protocol. It crashes some older ones, so it is last."""
_REFUSES_THE_HANDSHAKE = (types.UNSUPPORTED_PROTOCOL_VERSION, types.METHOD_NOT_FOUND)
_SECONDS_TO_CLOSE = 1
_DEEPEST = 64


class Listed(NamedTuple):
    offer: Offer
    warnings: list[str]


class _HandshakeRefused(ProbeFailed):
    pass


def list_tools(connection: Connection, seconds: float, cancel: Cancel, secrets: Redactor) -> Listed:
    """Raises ProbeFailed or Cancelled. `secrets` is taught what a header helper prints."""
    limits = Limits(seconds, cancel)
    if isinstance(connection, Command):
        return _list_local(connection, limits, _WITH_HANDSHAKE)
    return Listed(_list_remote(connection, limits, secrets), [])


def _list_local(command: Command, limits: Limits, mode: str) -> Listed:
    with local_server(command, limits) as server:
        try:
            return Listed(_converse(server.transport(), limits, mode), server.warnings())
        except ProbeFailed as failure:
            if not isinstance(failure, _HandshakeRefused):
                raise server.explained(failure) from None
    # It refused the handshake, so it is started afresh.
    return _list_local(command, limits, _WITH_DISCOVERY)


def _list_remote(remote: Remote, limits: Limits, secrets: Redactor) -> Offer:
    headers = dict(remote.headers)
    if remote.helper:
        headers |= helper_headers(remote.helper, limits.deadline, limits.cancel, secrets)
    server = RemoteServer(remote.url, headers, limits)
    failures = []
    for kind in remote.transports:
        try:
            try:
                return _converse(server.transport(kind), limits, _WITH_HANDSHAKE)
            except _HandshakeRefused:
                return _converse(server.transport(kind), limits, _WITH_DISCOVERY)
        except ProbeFailed as failure:
            if not server.may_speak_another_transport:
                raise server.explained(failure) from None
            failures.append(server.explained(failure))
    raise failures[0]


def _converse(transport: Transport, limits: Limits, mode: str) -> Offer:
    conversation = _Conversation(limits, mode)
    failure = ProbeFailed("it closed the connection")
    try:
        anyio.run(conversation.hold, transport)
    except Exception as error:
        failure = limits.exceeded or conversation.failure_for(error)
    limits.cancel.check()
    if conversation.offer is None:  # once there is one, it does not matter how the server closes
        raise failure
    return conversation.offer


class _Conversation:
    def __init__(self, limits: Limits, mode: str) -> None:
        self._limits = limits
        self._mode = mode
        self._has_connected = False
        self._listed: dict[str, list[ToolDefinition]] = {"tools": [], "prompts": []}
        self._is_repeating = False
        """After a cursor of `""`, a server may send its first page again."""
        self.offer: Offer | None = None

    async def hold(self, transport: Transport) -> None:
        client = Client(
            counted(transport, self._limits),
            mode=self._mode,
            client_info=types.Implementation(name="mcplint", version=__version__),
            # Real clients declare these two, and some servers offer more tools for it.
            list_roots_callback=_no_roots,
            elicitation_callback=_decline,
            middleware=[self._keep_lists],
        )
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._limits.watch)
            async with client:
                self._has_connected = True
                await _read_lists(client)
                tools, prompts = map(tuple, self._listed.values())
                self.offer = Offer(tools, client.instructions, prompts)
                self._limits.deadline = time.monotonic() + _SECONDS_TO_CLOSE
            tasks.cancel_scope.cancel()

    async def _keep_lists(self, message: Any, call_next: Any) -> Any:
        """The SDK's models drop fields and reject whole lists, so it is handed an empty one."""
        result = await call_next(message)
        what = message.method.removesuffix("/list")
        if what not in self._listed:
            return result
        if not isinstance(result.get(what), list):
            raise ProbeFailed(f"its answer holds no list of {what}")
        listed = self._listed[what]
        self._is_repeating |= (message.params or {}).get("cursor") == ""
        page = map(_definition, result[what])
        listed += [each for each in page if not (self._is_repeating and each in listed)]
        return result | {what: []}

    def failure_for(self, error: BaseException) -> ProbeFailed:
        causes = list(_causes(error))
        for cause in causes:
            if isinstance(cause, ProbeFailed):
                return cause
        for cause in causes:
            if failure := network_failure(cause):
                return failure
        for cause in causes:
            if isinstance(cause, MCPError):
                return self._protocol_failure(cause)
        if isinstance(causes[0], RuntimeError):  # such as a revision that the SDK does not know
            return ProbeFailed("it cannot be understood", str(causes[0]))
        # A parser's message quotes the start and end of its input, and so half of a secret.
        return ProbeFailed(f"its answer is not valid MCP ({type(causes[0]).__name__})")

    def _protocol_failure(self, error: MCPError) -> ProbeFailed:
        if error.code == types.PARSE_ERROR:
            return ProbeFailed("its answer is not valid MCP")
        is_in_handshake = self._mode == _WITH_HANDSHAKE and not self._has_connected
        if is_in_handshake and error.code in _REFUSES_THE_HANDSHAKE:
            return _HandshakeRefused("it refused the handshake", error.message)
        return ProbeFailed(f"the request failed with error {error.code}", error.message)


async def _read_lists(client: Client) -> None:
    """Codex lists the tools even of a server that declares none."""
    declared = client.server_capabilities
    try:
        await _read_every_page(client.list_tools)
    except MCPError:
        if declared.tools is not None:
            raise
    if declared.prompts is not None:
        try:
            await _read_every_page(client.list_prompts)
        except MCPError as error:
            if error.code != types.METHOD_NOT_FOUND:
                raise


async def _read_every_page(list_page: Callable[..., Awaitable[Any]]) -> None:
    """Codex follows a cursor of `""`. Other clients take it for the end, and so may the server."""
    cursors: set[str] = set()
    cursor = None
    while (cursor := (await list_page(cursor=cursor)).next_cursor) is not None:
        if cursor in cursors or len(cursors) >= MOST_PAGES:
            if "" in cursors:
                return
            raise ProbeFailed("its list has no last page")
        cursors.add(cursor)


def _definition(sent: object) -> ToolDefinition:
    if not isinstance(sent, dict) or not isinstance(sent.get("name"), str):
        raise ProbeFailed("it lists a tool that has no name")
    if _is_deeper_than(_DEEPEST, sent):
        raise ProbeFailed(f"it lists a tool that is nested more than {_DEEPEST} levels deep")
    return ToolDefinition(sent["name"], sent)


def _is_deeper_than(levels: int, data: object) -> bool:
    if not isinstance(data, dict | list):
        return False
    inner = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_is_deeper_than(levels - 1, each) for each in inner)


def _causes(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _causes(inner)
    else:
        yield error


async def _no_roots(context: object) -> types.ListRootsResult:
    return types.ListRootsResult(roots=[])


async def _decline(context: object, params: object) -> types.ElicitResult:
    return types.ElicitResult(action="decline")
