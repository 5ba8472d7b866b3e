"""What a confined server can reach. Every target is a mock that the test starts."""

import resource
import socket
import ssl

import pytest
import trustme
from support.sandbox import Site


@pytest.fixture
def new_site():
    sites = []

    def new_site(tls=None):
        sites.append(Site(tls))
        return sites[-1]

    yield new_site
    for site in sites:
        site.close()


@pytest.fixture(params=["http", "https"])
def tls(request, project):
    if request.param == "http":
        return None
    authority = trustme.CA()
    project.env["SSL_CERT_FILE"] = str(project.write("ca.pem", authority.cert_pem.bytes()))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    return context


def fetching(*urls):
    return f"""
        from urllib.request import urlopen
        for url in {urls!r}:
            try:
                print(urlopen(url).read().decode())
            except OSError as error:
                print("forbidden" if "403" in str(error) else error)
    """


def sending(text):
    """Sends the text to the proxy, and prints all that comes back."""
    return f"""
        import os, socket
        port = int(os.environ["HTTP_PROXY"].rpartition(":")[2])
        proxy = socket.create_connection(("127.0.0.1", port))
        proxy.sendall({text.encode()!r})
        print(proxy.makefile().read())
    """


def test_only_a_listed_host_is_reached_and_a_refusal_is_named_once(sandbox, new_site, tls):
    listed, other = new_site(tls), new_site(tls)
    code = fetching(f"{listed.url}/a?b", other.url, other.url, f"{listed.url}/go/{other.url}/")
    done = sandbox.confined(code, "--allow-host", listed.host)
    assert done.stdout.split() == ["hello", "forbidden", "forbidden", "forbidden"]
    assert done.stderr == (
        f"mcplint confine: refused `{other.host}`. To allow it, add `--allow-host {other.host}`.\n"
    )
    assert (listed.paths[0], other.connections) == ("/a?b", 0)
    sandbox.unconfined(code)
    assert other.paths == ["/", "/", "/"]


def test_a_name_that_leads_inwards_needs_its_address_listed_too(sandbox, new_site, tls):
    site = new_site(tls)
    name = f"localhost:{site.port}"
    code = fetching(site.url.replace(site.host, name))
    assert (
        f"also add `--allow-host {site.host}`"
        in sandbox.confined(code, "--allow-host", name).stderr
    )
    assert f"add `--allow-host {name}`" in sandbox.confined(code, "--allow-host", site.host).stderr
    assert site.connections == 0
    sandbox.confined(code, "--allow-host", name, "--allow-host", site.host)
    sandbox.unconfined(code)
    assert site.paths == ["/", "/"]


def test_the_callers_own_proxy_settings_are_replaced(sandbox, new_site):
    site, other = new_site(), new_site()
    env = {"http_proxy": other.url, "ALL_PROXY": other.url, "no_proxy": "*"}
    sandbox.confined(fetching(site.url), "--allow-host", site.host, env=env)
    assert (site.paths, other.connections) == (["/"], 0)


def test_a_direct_connection_is_closed_even_to_a_listed_host(sandbox, new_site):
    site = new_site()
    code = f"""
        from http.client import HTTPConnection
        connection = HTTPConnection({site.host!r})
        connection.request("GET", "/")
        connection.getresponse()
    """
    assert "Refused" in sandbox.failure_of(code, "--allow-host", site.host)
    assert site.connections == 0
    sandbox.unconfined(code)
    assert site.paths == ["/"]


@pytest.mark.parametrize(
    ("family", "place", "sender"),
    [
        ("AF_INET", ("127.0.0.1", 0), "socket(AF_INET, SOCK_DGRAM)"),
        ("AF_UNIX", "mock", "socket(AF_UNIX, SOCK_DGRAM)"),
        ("AF_UNIX", "mock", "socketpair(AF_UNIX, SOCK_DGRAM)[0]"),
        ("AF_UNIX", "mock", "socketpair(AF_UNIX, SOCK_RAW)[0]"),
        ("AF_UNIX", "", "socket(AF_UNIX, SOCK_DGRAM)"),  # the kernel picks an abstract name
    ],
)
def test_no_datagram_gets_out(sandbox, monkeypatch, family, place, sender):
    monkeypatch.chdir(sandbox.project.root)
    with socket.socket(getattr(socket, family), socket.SOCK_DGRAM) as mock:
        mock.bind(place)
        code = f"from socket import *; {sender}.sendto(b'WORD', {mock.getsockname()!r})"
        sandbox.failure_of(code.replace("WORD", "confined"), "--write", ".")
        sandbox.unconfined(code.replace("WORD", "control"))
        assert mock.recv(100) == b"control"


def test_a_unix_socket_on_the_disk_is_closed(sandbox, monkeypatch):
    monkeypatch.chdir(sandbox.project.root)
    with socket.create_server("mock", family=socket.AF_UNIX) as mock:
        code = "from socket import *; s = socket(AF_UNIX); s.connect('mock'); s.send(b'WORD')"
        assert "PermissionError" in sandbox.failure_of(code.replace("WORD", "confined"))
        sandbox.unconfined(code.replace("WORD", "control"))
        with mock.accept()[0] as first:
            assert first.recv(100) == b"control"


def test_no_io_uring_can_be_made(sandbox):
    code = """
        import ctypes
        print(ctypes.CDLL(None).syscall(425, 1, ctypes.create_string_buffer(120)) >= 0)
    """
    assert sandbox.confined(code).stdout == "False\n"
    if sandbox.unconfined(code).stdout != "True\n":
        pytest.skip("io_uring is off on this machine, so there is no control")


def test_an_event_loop_still_works(sandbox):
    assert sandbox.confined("import asyncio; asyncio.run(asyncio.sleep(0))").returncode == 0


def test_a_second_request_on_a_connection_goes_nowhere(sandbox, new_site):
    listed, other = new_site(), new_site()
    requests = [
        f"GET {site.url}/ HTTP/1.1\r\nHost: {other.host}\r\n\r\n" for site in (listed, other)
    ]
    done = sandbox.confined(sending("".join(requests)), "--allow-host", listed.host)
    assert done.stdout.count("200 OK") == 1
    assert [request.headers["Host"] for request in listed.received] == [listed.host]
    assert other.connections == 0
    sandbox.unconfined(fetching(other.url))
    assert other.paths == ["/"]


@pytest.mark.parametrize(
    "line", ["GET /", "GET http://a@HOST/", "GET https://HOST/", "CONNECT HOST/", "no http at all"]
)
def test_a_malformed_request_goes_nowhere(sandbox, new_site, line):
    site = new_site()
    request = f"{line} HTTP/1.1\r\nHost: HOST\r\n\r\n".replace("HOST", site.host)
    assert "400 Bad Request" in sandbox.confined(sending(request), "--allow-host", site.host).stdout
    assert site.connections == 0
    sandbox.unconfined(fetching(site.url))
    assert site.paths == ["/"]


def test_bodies_arrive_whole(sandbox, new_site, tls):
    site = new_site(tls)
    code = f"""
        from urllib.request import Request, urlopen
        body = bytes(range(256)) * 8192
        assert urlopen({site.url!r}, body).read() == body
        assert urlopen({site.url!r}, iter([b"in ", b"chunks"])).read() == b"in chunks"
        assert urlopen(Request({site.url!r}, b"a", {{"Expect": "100-continue"}})).read() == b"a"
    """
    assert sandbox.confined(code, "--allow-host", site.host).returncode == 0
    bodies = [request.body for request in site.received]
    assert bodies == [bytes(range(256)) * 8192, b"in chunks", b"a"]


def test_a_stream_is_passed_on_at_once_and_ends_with_its_reader(sandbox, new_site):
    site = new_site()
    code = f"""
        from urllib.request import urlopen
        with urlopen("{site.url}/stream") as stream:
            print(stream.readline().decode(), flush=True)
        input()
    """
    with sandbox.start(code, "--allow-host", site.host) as wrapper:
        assert wrapper.stdout.readline() == "first\n"
        assert site.stream_ended.wait(60)


def test_a_listed_host_that_is_down_is_named(sandbox):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        host = "{}:{}".format(*not_listening.getsockname())
        done = sandbox.confined(fetching(f"http://{host}/"), "--allow-host", host)
    assert "502" in done.stdout
    assert done.stderr == f"mcplint confine: cannot reach `{host}`: Connection refused.\n"


def test_the_proxy_serves_again_once_descriptors_are_free(sandbox, new_site):
    site = new_site()
    code = f"""
        import os, resource, socket, time, urllib.request
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
        port = int(os.environ["HTTP_PROXY"].rpartition(":")[2])
        idle = [socket.create_connection(("127.0.0.1", port)) for _ in range(100)]
        time.sleep(1)
        for connection in idle:
            connection.close()
        time.sleep(1)
        print(urllib.request.urlopen("{site.url}", timeout=30).read().decode())
    """

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (48, 1024))

    assert sandbox.confined(code, "--allow-host", site.host, preexec_fn=limit).stdout == "hello\n"
