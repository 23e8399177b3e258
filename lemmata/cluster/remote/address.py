"""Where Redis is, and why it cannot be reached. No message quotes what may be a password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, unquote

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from lemmata._peano import InputError

_TIMEOUT_SECONDS = 4
# A / ? # or @ in the wrong place fails to match, so no piece of a password passes for the host.
_FORM = re.compile(
    r"(?:(?P<scheme>rediss?)://)?(?:(?P<username>[^:/?#]*):(?P<password>[^/?#]*)@)?"
    r"(?P<host>[\w.-]+|\[[\w:.%]+\])(?::(?P<port>\d{0,5}))?(?:/(?P<db>\d*)/?)?"
    r"(?:\?(?P<options>[^@#]*))?",
    re.IGNORECASE,
)
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (
    *_TLS_FILES,
    *("ssl_ca_data", "ssl_cert_reqs", "ssl_check_hostname", "ssl_ciphers", "ssl_min_version"),
    *("ssl_password", "ssl_include_verify_flags", "ssl_exclude_verify_flags"),
)
# Those that kombu takes too. Its timeout for reading must outlast its polls, so that is not one.
_SHARED_OPTIONS = (
    *("client_name", "health_check_interval", "retry_on_timeout"),
    *("socket_connect_timeout", "socket_keepalive"),
)
_OPTIONS = (
    *("db", "username", "password", "max_connections", "protocol"),
    *("socket_read_size", "socket_timeout", *_SHARED_OPTIONS, *_TLS_OPTIONS),
)


@dataclass(frozen=True)
class Address:
    # The arguments of redis-py's connections. Only `shown` is for logs and messages.
    _parts: dict[str, Any] = field(repr=False)
    shown: str

    @classmethod
    def from_environment(cls) -> Self:
        written = _FORM.fullmatch(os.environ.get("REDIS", "").strip() or "localhost")
        port = int(written["port"] or 6379) if written else 0
        if written is None or not 0 < port < 2**16:
            raise InputError(
                "REDIS must be host, host:port or redis[s]://[[user]:password@]host[:port][/db], "
                "with any of / ? # @ % in a password percent-encoded"
            )
        parts = {"host": unquote(written["host"].strip("[]")), "port": port}
        parts["db"] = int(written["db"] or 0)
        parts |= _options(written["options"] or "")
        parts |= {key: unquote(written[key]) for key in ("username", "password") if written[key]}
        if (written["scheme"] or "").lower() == "rediss":
            parts |= _tls_settings(parts)
        elif any(name in parts for name in _TLS_OPTIONS):
            raise InputError("REDIS has options for TLS, so it must begin with rediss://")
        return cls(parts, f"{written['host']}:{port}")

    def connect(self) -> redis.Redis:
        """A client that fails quickly, since its users know better when to try again."""
        settings: dict[str, Any] = {
            "connection_class": redis.SSLConnection if self._tls() else redis.Connection,
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "retry": Retry(NoBackoff(), 0),
        }
        return redis.Redis.from_pool(redis.ConnectionPool(**settings | self._parts))

    def for_kombu(self) -> dict[str, Any]:
        """The arguments of Celery's connections. kombu reads a URL its own way, so gets none."""
        parts = self._parts
        return {
            "transport": "redis",
            "url": parts["host"],
            "port": parts["port"],
            "virtual_host": str(parts["db"]),
            "userid": parts.get("username"),
            "password": parts.get("password"),
            "ssl": self._tls(),
            "transport_options": {name: parts[name] for name in _SHARED_OPTIONS if name in parts},
        }

    def _tls(self) -> dict[str, Any]:
        return {name: self._parts[name] for name in _TLS_OPTIONS if name in self._parts}

    def explain(self, error: Exception) -> str:
        # A server repeats the arguments of a command that it does not know, be they a password.
        reason = str(error).partition(", with args beginning")[0].rstrip(".")
        if isinstance(error, redis.AuthenticationError):
            return (
                f"Redis at {self.shown} refused the password, or needs one. "
                "Set REDIS=redis://:PASSWORD@HOST:PORT, and write a % in the password as %25"
            )
        if isinstance(error, redis.ResponseError):
            return f"Redis at {self.shown} refused a command: {reason}"
        if "certificate verify failed" in reason:
            return (
                f"the certificate of Redis at {self.shown} is not trusted ({reason}). "
                "End REDIS with ?ssl_ca_certs=FILE, and name the host as the certificate does"
            )
        return (
            f"cannot reach Redis at {self.shown} ({reason}). "
            f"Start it with `redis-server --port {self._parts['port']}`, or set REDIS"
        )

    def require_reachable(self) -> None:
        try:
            with self.connect() as client:
                client.ping()
        except redis.RedisError as error:
            raise InputError(self.explain(error)) from None
        except ValueError as error:
            raise InputError(f"REDIS has an option that is out of range: {error}") from None


def _options(query: str) -> dict[str, Any]:
    # An unknown one is not named: it may be the rest of a password that holds an &.
    if not set(parse_qs(query, keep_blank_values=True)) <= set(_OPTIONS):
        raise InputError(f"REDIS has an option that is none of {', '.join(sorted(_OPTIONS))}")
    try:
        return dict(parse_url(f"redis://?{query}"))  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"REDIS has an option that is not understood: {error}") from None


def _tls_settings(parts: dict[str, Any]) -> dict[str, str]:
    # Celery's manual spells it CERT_REQUIRED, and redis-py's `required`.
    demand = parts.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if demand not in ("required", "optional", "none"):
        raise InputError("ssl_cert_reqs in REDIS must be required, optional or none")
    files = {name: Path(parts[name]).expanduser() for name in _TLS_FILES if name in parts}
    for name, path in files.items():
        if not path.exists():
            raise InputError(f"{name} in REDIS names {path}, which does not exist")
    return {"ssl_cert_reqs": demand} | {name: str(path) for name, path in files.items()}
