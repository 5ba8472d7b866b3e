"""An HTTP proxy that serves one request, or one tunnel, for each connection."""

import re
import select
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

import h11

from mcplint.runtime.confine import addresses
from mcplint.values.hosts import Host, parse_host

_CHUNK = 256 * 1024
_MOST_CONNECTIONS = 400
"""Each takes two descriptors, and a process usually has 1,024. Further ones wait."""
_MOST_NOTICES = 1000
_SECONDS_BEFORE_RETRY = 0.05
_HTTP_PORT = 80
# http://example.com:8080/path?query
_PLAIN_URL = re.compile(r"(?i:http)://(?P<authority>[^/?]+)(?P<path>.*)")
_NOT_PASSED_ON = frozenset(
    b"connection expect host keep-alive proxy-authorization proxy-connection upgrade".split()
)
_CLOSE = (b"Connection", b"close")


class _Target(NamedTuple):
    host: Host
    authority: str
    path: str | None
    """None for a tunnel."""


class Proxy:
    def __init__(
        self, allowed: Sequence[Host], tell: Callable[[str], None], may_send: Callable[[], bool]
    ) -> None:
        """`may_send` is asked about each piece that the server writes, before it is passed on."""
        self._allowed = allowed
        self._may_send = may_send
        self._tell = tell
        self._told: set[str] = set()
        self._telling = threading.Lock()
        self._room = threading.Semaphore(_MOST_CONNECTIONS)

    def serve(self, listener: socket.socket) -> None:
        with listener:
            while self._room.acquire():
                try:
                    client, _ = listener.accept()
                    threading.Thread(target=self._serve_one, args=[client], daemon=True).start()
                except (OSError, RuntimeError):  # out of descriptors or of threads, for now
                    self._room.release()
                    time.sleep(_SECONDS_BEFORE_RETRY)

    def _serve_one(self, client: socket.socket) -> None:
        try:
            with client, suppress(OSError, h11.ProtocolError):  # either end may hang up
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._answer(_Peer(client, h11.SERVER, self._may_send))
        finally:
            self._room.release()

    def _answer(self, client: "_Peer") -> None:
        try:
            request = client.receive()
            if not isinstance(request, h11.Request):
                return
            target = _target_of(request)
            connection = addresses.connect(target.host, self._allowed)
        except h11.RemoteProtocolError:
            notice = "refused a request that is neither CONNECT nor for an `http://` URL."
            self._turn_away(client, HTTPStatus.BAD_REQUEST, notice)
        except addresses.Refused as refusal:
            self._turn_away(client, HTTPStatus.FORBIDDEN, str(refusal))
        except addresses.Unreachable as error:
            self._turn_away(client, HTTPStatus.BAD_GATEWAY, str(error))
        else:
            with connection:
                upstream = _Peer(connection, h11.CLIENT)
                if target.path is None:
                    _tunnel(client, upstream)
                else:
                    _pass_request(client, upstream, _for_upstream(request, target))
                    _pass_response(upstream, client)

    def _turn_away(self, client: "_Peer", status: HTTPStatus, notice: str) -> None:
        with self._telling:
            if notice not in self._told and len(self._told) < _MOST_NOTICES:
                self._told.add(notice)
                self._tell(notice)
        body = f"mcplint confine: {notice}\n".encode()
        headers = [(b"Content-Length", b"%d" % len(body)), _CLOSE]
        client.send(h11.Response(status_code=status, reason=status.phrase, headers=headers))
        client.send(h11.Data(body))
        # Closing with a body unread would reset the connection, and lose the answer.
        client.socket.shutdown(socket.SHUT_WR)
        while client.socket.recv(_CHUNK):
            pass


class _Peer:
    """One end that speaks HTTP."""

    def __init__(
        self,
        connection: socket.socket,
        role: type[h11.CLIENT | h11.SERVER],
        is_heard: Callable[[], bool] = lambda: True,
    ) -> None:
        self.socket = connection
        self.http = h11.Connection(role)
        self._is_heard = is_heard

    def read(self) -> bytes:
        data = self.socket.recv(_CHUNK)
        if not self._is_heard():
            raise ConnectionAbortedError
        return data

    def send(self, event: h11.Event) -> None:
        self.socket.sendall(self.http.send(event) or b"")

    def receive(self, waiter: "_Peer | None" = None) -> h11.Event:
        """Gives up when the waiter hangs up, as a stream of events may be silent for ever."""
        while not isinstance(event := self.http.next_event(), h11.Event):
            if waiter:
                poll = select.poll()
                poll.register(self.socket, select.POLLIN)
                poll.register(waiter.socket, select.POLLRDHUP)
                has_hung_up = waiter.socket.fileno() in dict(poll.poll())
                if has_hung_up:
                    raise ConnectionAbortedError
            self.http.receive_data(self.read())
        return event


def _target_of(request: h11.Request) -> _Target:
    text = request.target.decode("ascii")
    if request.method == b"CONNECT":
        authority, path = text, None
    elif url := _PLAIN_URL.fullmatch(text):
        authority, path = url["authority"], "/" + url["path"].removeprefix("/")
    else:
        raise h11.RemoteProtocolError("not a request for a proxy")
    host = parse_host(authority)
    if host is None or host.is_pattern:
        raise h11.RemoteProtocolError("not a host")
    return _Target(Host(host.name, host.port or _HTTP_PORT), authority, path)


def _for_upstream(request: h11.Request, target: _Target) -> h11.Request:
    """`Host` is the one that was checked, whatever the client wrote there."""
    headers = [(b"Host", target.authority.encode()), *_passed_on(request)]
    return h11.Request(method=request.method, target=target.path or "/", headers=headers)


def _passed_on(message: h11.Request | h11.Response) -> list[tuple[bytes, bytes]]:
    headers = message.headers.raw_items()
    kept = [(name, value) for name, value in headers if name.lower() not in _NOT_PASSED_ON]
    return [*kept, _CLOSE]


def _pass_request(client: _Peer, upstream: _Peer, request: h11.Request) -> None:
    upstream.send(request)
    if client.http.they_are_waiting_for_100_continue:
        client.send(h11.InformationalResponse(status_code=HTTPStatus.CONTINUE, headers=[]))
    while client.http.their_state is h11.SEND_BODY:
        upstream.send(client.receive())


def _pass_response(upstream: _Peer, client: _Peer) -> None:
    while upstream.http.their_state in (h11.SEND_RESPONSE, h11.SEND_BODY):
        event = upstream.receive(waiter=client)
        if isinstance(event, h11.Response):
            headers = _passed_on(event)
            event = h11.Response(
                status_code=event.status_code, reason=event.reason, headers=headers
            )
        client.send(event)


def _tunnel(client: _Peer, upstream: _Peer) -> None:
    client.send(h11.Response(status_code=HTTPStatus.OK, reason="OK", headers=[]))
    sent_early, _ = client.http.trailing_data
    upstream.socket.sendall(sent_early)
    outwards = threading.Thread(target=_copy, args=[client, upstream.socket], daemon=True)
    outwards.start()
    _copy(upstream, client.socket)
    outwards.join()


def _copy(source: _Peer, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.read():
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
