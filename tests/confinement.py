"""Stops and logs what Python processes try to reach beyond loopback. Sockets that C code opens are not seen."""

_HOOK = """
import socket, sys
def watch(event, given):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        target = given[0] if "get" in event else given[1][0] if isinstance(given[1], tuple) else None
        if target not in (None, "", "localhost", "127.0.0.1", "::1", socket.gethostname()):
            print(sys.argv[0], event, target, file=open({log!r}, "a"), flush=True)
            raise OSError("beyond loopback")
sys.addaudithook(watch)
open({log!r}, "a").close()
"""


def confined(folder):
    """The environment for them. Without a proxy, what is meant for elsewhere can't pass as loopback."""
    (folder / "sitecustomize.py").write_text(_HOOK.format(log=str(folder / "attempts")))
    return {"PYTHONPATH": str(folder), "no_proxy": "*", "NO_PROXY": "*"}


def attempts(folder):
    return (folder / "attempts").read_text()
