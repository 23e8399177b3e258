"""REDIS as people write it, for redis-py and for kombu."""

from contextlib import closing
from urllib.parse import quote

import pytest
import redis
from celery.backends.base import DisabledBackend
from servers import PASSWORD, Cluster

from lemmata import InputError
from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.redis_app import RedisApp

AWKWARD = "left;mid[dle]&+: é@right"


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path)) as cluster:
        yield cluster


@pytest.fixture
def address(monkeypatch):
    def parse(written):
        monkeypatch.setenv("REDIS", written)
        return Address.from_environment()

    return parse


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("", "localhost:6379"),
        ("head", "head:6379"),
        (" head:7\r\n", "head:7"),
        ("REDIS://:pw@h/2", "h:6379"),
        ("redis://me:pw;x@[::1]:7/", "[::1]:7"),
        ("h?password=pw", "h:6379"),
    ],
)
def test_only_the_host_and_the_port_are_shown(address, written, shown):
    assert address(written).shown == shown and "pw" not in repr(address(written))


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((each, "REDIS must be") for each in ("http://h", ":pw", "h:pw", "h:70000", "pw@h")),
        *((f"redis://:1@pw{mark}2@h", "percent-encoded") for mark in "/?#"),
        ("h?password=1@pw", "percent-encoded"),
        ("h?password=1&pw", "none of client_name, db"),
        ("h?decode_responses=1", "none of"),
        ("h?db=pw", "'db'"),
        ("h?ssl_cert_reqs=none", "must begin with rediss://"),
        ("rediss://h?ssl_cert_reqs=pw", "required, optional or none"),
        ("rediss://:pw@h?ssl_ca_certs=absent.crt", "absent.crt, which does not exist"),
    ],
)
def test_a_bad_address_is_refused_without_showing_it(address, written, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        address(written)
    assert "pw" not in str(refusal.value)


def test_both_libraries_reach_the_same_database(cluster, address):
    cluster.redis()
    with cluster.client() as client:
        client.execute_command("ACL", "SETUSER", "me", "on", f">{AWKWARD}", "~*", "+@all")
    place = f"127.0.0.1:{cluster.port}"
    tuning = "socket_timeout=3&socket_keepalive=true&health_check_interval=9&protocol=2"
    for written, database in [
        (f"redis://me:{AWKWARD}@{place}/1", 1),
        (f"redis://me:{quote(AWKWARD)}@{place}?db=2&{tuning}&client_name=a;b", 2),
        (f"{place}/1?password={PASSWORD}&db=3", 3),
    ]:
        with address(written).connect() as ours, RedisApp().connection_for_read() as connection:
            for client in (ours, connection.default_channel.client):
                assert client.client_info()["db"] == database
            assert "left" not in connection.as_uri() and "right" not in connection.as_uri()


def test_a_server_that_repeats_the_password_is_not_quoted(cluster, address):
    # As a Redis older than 6 does, which has no HELLO.
    cluster.redis("--rename-command", "HELLO", "")
    cluster.url += "?protocol=3"
    with pytest.raises(redis.ResponseError, match=PASSWORD):
        address(cluster.url).connect().ping()
    with pytest.raises(InputError, match="unknown command") as refusal:
        address(cluster.url).require_reachable()
    assert PASSWORD not in str(refusal.value)


def test_another_programs_celery_variables_do_not_move_the_queue(cluster, address, monkeypatch):
    cluster.redis()
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", f"{cluster.url}/5")
    with address(f"{cluster.url}?db=2").connect() as client, RedisApp() as app:
        app.send_task("task", queue="ours")
        assert client.llen("ours") == 1 and list(client.info("keyspace")) == ["db2"]
        with app.connection_for_read() as connection:
            assert connection.default_channel.basic_get("ours", no_ack=True)
        assert isinstance(app.backend, DisabledBackend)
