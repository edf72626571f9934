"""The proxy variables, for libraries that make their own HTTP clients and read them there."""

import ipaddress
import os
from urllib.parse import urlsplit

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return number.is_loopback or number.is_unspecified


def prepare_proxies(address: str = "") -> None:
    """Reach this machine without a proxy, and name SOCKS as httpx does."""
    names = ("http_proxy", "https_proxy", "all_proxy")
    proxies = {n: url for name in names for n in (name, name.upper()) if (url := os.getenv(n))}
    if not proxies:
        return
    for name, url in proxies.items():
        if url.startswith("socks://"):  # as GNOME writes it
            os.environ[name] = url.replace("socks", "socks5", 1)
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    hosts = [host.strip() for host in listed.split(",") if host.strip()]
    own = [urlsplit(address).hostname or ""] if is_loopback(address) else []
    if "*" not in hosts:
        os.environ["no_proxy"] = ",".join(dict.fromkeys([*hosts, *LOOPBACK, *own]))
