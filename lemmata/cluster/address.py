"""Where Redis is, and why it cannot be reached."""

import os
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qs, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from lemmata._peano import InputError

_TIMEOUT_SECONDS = 4


@dataclass(frozen=True)
class Address:
    # It may hold a password, so only `shown` is for logs and messages.
    url: str = field(repr=False)
    shown: str

    @classmethod
    def from_environment(cls) -> Self:
        written = os.environ.get("REDIS", "").strip() or "localhost"
        url = written if "://" in written else f"redis://{written}"
        try:
            parts = urlsplit(url)
            port, options = parts.port or 6379, parse_qs(parts.query)
            is_valid = (
                parts.scheme in ("redis", "rediss")
                and bool(parts.hostname)
                and (parts.path.removeprefix("/") or "0").isdecimal()
                and "@" not in parts.query
                and not parts.fragment
                and "password" not in options
            )
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError(
                "REDIS must be host, host:port or redis[s]://[[user]:password@]host[:port][/db], "
                "with any of / ? # @ in a password percent-encoded"
            )
        # Celery would not check the server's certificate unless told to.
        if parts.scheme == "rediss" and "ssl_cert_reqs" not in options:
            url += f"{'&' if options else '?'}ssl_cert_reqs=required"
        return cls(url, f"{parts.hostname}:{port}")

    def connect(self) -> redis.Redis:
        """A client that fails quickly, since its users know better when to try again."""
        client: redis.Redis = redis.Redis.from_url(
            self.url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        return client

    def explain(self, error: Exception) -> str:
        if isinstance(error, redis.AuthenticationError):
            return (
                f"Redis at {self.shown} refused the password, or needs one. "
                "Set REDIS=redis://:PASSWORD@HOST:PORT"
            )
        if isinstance(error, redis.ResponseError):
            return f"Redis at {self.shown} refused a command: {error}"
        return (
            f"cannot reach Redis at {self.shown} ({str(error).rstrip('.')}). "
            f"Start it with `redis-server --port {self.shown.rpartition(':')[2]}`, or set REDIS"
        )

    def require_reachable(self) -> None:
        try:
            with self.connect() as client:
                client.ping()
        except redis.RedisError as error:
            raise InputError(self.explain(error)) from None
        except (TypeError, ValueError) as error:
            raise InputError(f"REDIS has an option that is not understood: {error}") from None
