"""How other devices can reach this server, and how far they have got."""

import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from starlette.requests import HTTPConnection

_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vboxnet|vEthernet|utun|tun|tap|wg|bridge", re.I)


def own_addresses() -> list[str]:
    """IPv4 addresses of this machine other than loopback, the likeliest to be on the room's network first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name)), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for address in (ipaddress.ip_address(e.address) for e in entries if name in up and e.family == socket.AF_INET)
        if not address.is_loopback and not address.is_link_local
    ]
    return [address for *_, address in sorted(found)]


@dataclass
class Network:
    """Without HTTPS it is empty. The plain port then serves other devices only the help for the certificate."""

    addresses: list[str] = field(default_factory=list)
    plain_port: int = 0
    secure_port: int = 0
    authority: Path | None = None  # the certificate that devices must trust, unless the user brought one
    fingerprint: str = ""
    reached: set[str] = field(default_factory=set)  # the schemes by which another device has come

    @property
    def secure_addresses(self) -> list[str]:
        return [f"https://{address}:{self.secure_port}/" for address in self.addresses]

    def notice(self, connection: HTTPConnection) -> None:
        if self.secure_port and not _is_local(connection):
            self.reached.add(connection.scope["scheme"])

    def is_exposed(self, connection: HTTPConnection) -> bool:
        return bool(self.secure_port) and connection.scope["scheme"] in ("http", "ws") and not _is_local(connection)

    def report(self) -> dict[str, object]:
        """`finding` names the first step that no device has passed."""
        steps = {
            "off": self.secure_port,
            "no_network": self.addresses,
            "unreached": self.reached,
            "untrusted": self.reached & {"https", "wss"},
            "no_socket": "wss" in self.reached,
        }
        return {
            "finding": next((name for name, passed in steps.items() if not passed), "ok"),
            "secure": self.secure_addresses,
            "help": [f"http://{address}:{self.plain_port}/trust.html" for address in self.addresses if self.authority],
            "fingerprint": self.fingerprint,
        }


def _is_local(connection: HTTPConnection) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(connection.client.host if connection.client else "").is_loopback
    return False
