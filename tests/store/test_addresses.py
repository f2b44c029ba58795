"""PostgreSQL addresses as hosting providers hand them out, and SQLite's durability."""

import ssl

import certifi
import pytest

from bot.service import Service, StoreError
from bot.store.engine import connected, make_engine, parse_url
from bot.store.postgres_options import split_options
from tests.store.databases import SERVER

ADDRESS = "postgres://ann:hunter2@127.0.0.1:1/games?"
on_postgresql = pytest.mark.skipif(not SERVER, reason="needs TEST_DATABASE_URL")


@pytest.mark.parametrize(
    "options", ["sslmode=require&channel_binding=require", "sslrootcert=system"]
)
def test_a_demand_to_know_the_server_checks_its_certificate_and_name(options):
    url, arguments = split_options(parse_url(ADDRESS + options))

    assert url.query == {}
    assert (arguments["ssl"].verify_mode, arguments["ssl"].check_hostname) == (
        ssl.CERT_REQUIRED,
        True,
    )


def test_channel_binding_with_a_certificate_file_checks_against_that_file():
    url = parse_url(ADDRESS + "sslmode=require&channel_binding=require&connect_timeout=20")

    _, arguments = split_options(url.update_query_dict({"sslrootcert": certifi.where()}))

    assert (arguments["ssl"], arguments["timeout"]) == ("verify-full", 20)
    assert "cacert.pem" in arguments["dsn"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("pgbouncer=true", "pgbouncer.*Take it out"),
        ("sslmode=always", "sslmode .* verify-full"),
        ("sslrootcert=absent.crt", "absent.crt.*no such file"),
        ("connect_timeout=soon", "whole number of seconds"),
        ("channel_binding=yes", "disable, prefer or require"),
    ],
)
async def test_an_option_that_cannot_work_gets_one_line(options, cause):
    with pytest.raises(StoreError, match=cause) as raised:
        await Service.open(ADDRESS + options)

    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


@on_postgresql
async def test_a_server_takes_the_usual_options(url):
    options = "sslmode=prefer&channel_binding=prefer&connect_timeout=9&options=-c%20work_mem%3D7MB"
    engine = make_engine(parse_url(f"{url}?{options}"))

    async with connected(engine) as connection:
        assert (await connection.exec_driver_sql("SHOW work_mem")).scalar() == "7MB"
    await engine.dispose()


@on_postgresql
@pytest.mark.parametrize(
    ("options", "cause"),
    [("channel_binding=require", "encrypted connection"), ("sslnegotiation=x", "sslnegotiation")],
)
async def test_what_the_server_or_driver_refuses_is_named(url, options, cause):
    with pytest.raises(StoreError, match=cause):
        await Service.open(f"{url}?{options}")


async def test_sqlite_flushes_each_commit_to_the_drive(tmp_path):
    engine = make_engine(parse_url(f"sqlite:///{tmp_path / 'games.db'}"))

    async with connected(engine) as connection:
        asked = [
            await connection.exec_driver_sql(f"PRAGMA {p}") for p in ("synchronous", "fullfsync")
        ]
        assert [answer.scalar() for answer in asked] == [2, 1]
    await engine.dispose()
