"""Who may use the server: only this machine, or anyone who has the printed link."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # Easy to tell apart, since it may be typed on a phone.
TOKEN_LENGTH = 16


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def network_addresses() -> list[str]:
    """This machine's addresses on its networks, read from its adapters without any traffic."""
    import ifaddr

    names = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return [
        name for name in names if (address := _address(name)) and not (address.is_loopback or address.is_link_local)
    ]


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None

    @classmethod
    def for_host(cls, host: str) -> "Access":
        host = host.strip().strip("[]").lower() or cls.host
        token = "".join(secrets.choice(TOKEN_LETTERS) for _ in range(TOKEN_LENGTH))
        return cls(host, None if _is_loopback(host) else token)

    def knows_host(self, header: str) -> bool:
        """Refuses other names, which a foreign page could point at this machine."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        if self.token is None or _is_loopback(name):
            return _is_loopback(name)
        machine = socket.gethostname().lower()
        return _address(name) is not None or name in (self.host, machine, f"{machine}.local")

    def accepts(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def links(self, port: int) -> list[str]:
        """The link for this machine, then any for other devices."""
        address = _address(self.host)
        hosts = [self.host]
        if address and address.is_unspecified:
            hosts = ["127.0.0.1", *network_addresses()] if address.version == 4 else ["::1"]
        query = f"?token={self.token}" if self.token else ""
        return [f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}" for host in hosts]
