"""Which addresses may be contacted."""

import re
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # older Pythons call most of it global
# Clash and sing-box answer every look-up from these ranges, and find the real address themselves.
_FAKE_IPV4, _FAKE_IPV6 = ip_network("198.18.0.0/15"), ip_network("fc00::/7")
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


def is_public(address: str) -> bool:
    ip = _unwrapped(ip_address(address))
    if isinstance(ip, IPv6Address):
        return ip.is_global and ip in _GLOBAL_UNICAST
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def is_public_name(host: str) -> bool:
    """False for a local name, and for an address however it is spelled, as in `0x7f.1`."""
    name = host.lower().rstrip(".")
    dotted = re.fullmatch(r"(?:[\w-]+\.)+[a-z][\w-]*", name)
    return bool(dotted) and not name.endswith(_LOCAL_SUFFIXES)


def leads_outside(host: str, found: Sequence[str]) -> bool:
    """Whether `host`, which was looked up as `found`, is on the public internet."""
    ips = [ip_address(address) for address in found]
    if is_public_name(host) and any(ip in _FAKE_IPV4 for ip in ips):
        ips = [ip for ip in ips if ip not in _FAKE_IPV4 and ip not in _FAKE_IPV6]
    return all(is_public(str(ip)) for ip in ips)


def is_this_machine(host: str) -> bool:
    """Decided without a look-up, since a look-up already leaves the machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def resolve(host: str, port: int) -> list[str]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(int(ip) & 0xFFFFFFFF)
    return ip.ipv4_mapped or ip.sixtofour or ip
