"""The settings, and the subcommands that do one thing and exit."""

import json
import tomllib
from pathlib import Path

import pytest

from bot.cli import main
from bot.config import Settings, load_settings
from bot.game.errors import RefusedError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_an_env_file_is_read_however_it_was_saved(encoding):
    text = 'DISCORD_TOKEN = "Bot a.b.c"\r\n\r\nexport shard_count=8\r\n'
    text += "SHARD_IDS=0, 4-6\r\nHEALTH_PORT=\r\n"
    text += "DATABASE_URL=sqlite+aiosqlite:///José.db\r\nFOLLOW_AVRAE=True\r\n"
    text = "\ufeff" * (encoding == "utf-16-be") + text
    Path(".env").write_bytes(text.encode(encoding))

    settings = load_settings()

    assert (settings.discord_token, settings.health_port) == ("a.b.c", None)
    assert (settings.shard_count, settings.shards) == (8, [0, 4, 5, 6])
    assert (settings.database_url[-7:], settings.follow_avrae) == ("José.db", True)
    assert "a.b.c" not in repr(settings)


def test_the_environment_wins_over_the_file(monkeypatch):
    Path(".env").write_text("LOG_LEVEL=error")
    monkeypatch.setenv("LOG_LEVEL", "DEBUG")

    assert load_settings().log_level == "debug"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SHARD_COUNT=two", "SHARD_COUNT must be a whole number"),
        ("SHARD_IDS=0", "needs SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "the shards are 0 to 1"),
        ("SHARD_COUNT=2\nSHARD_IDS=all", "such as 0,1"),
        ("FOLLOW_AVRAE=sometimes", "true or false"),
        ("AVRAE_USER_ID=@Avrae", "Copy User ID"),
        ("HEALTH_PORT=70000", "1 to 65535"),
        ("DISCORD_TOKEN=my secret", r"accents in it\.$"),
    ],
)
def test_a_bad_setting_is_named(text, cause):
    Path(".env").write_text(text)

    with pytest.raises(RefusedError, match=cause):
        load_settings()


def test_the_example_lists_every_setting_and_changes_none():
    example = Path(__file__).parents[2] / ".env.example"

    assert all(f"{name}=" in example.read_text() for name in Settings.__struct_encode_fields__)
    assert load_settings(example) == Settings()


def test_run_without_a_token_says_how_to_get_one(capsys):
    assert main(["run"]) == 2
    assert "Reset Token" in capsys.readouterr().err


def test_convert_writes_an_export(capsys):
    Path("cave.txt").write_text("..#\n...\n")

    assert main(["convert", "cave.txt", "-o", "cave.json"]) == 0
    assert json.loads(Path("cave.json").read_bytes())["width"] == 3
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["convert", "absent.txt"], ["restore", "absent.txt"]])
def test_a_missing_file_is_named(arguments, capsys):
    assert main(arguments) != 0
    assert "absent.txt" in capsys.readouterr().err


def test_a_backup_carries_the_game_to_another_database(play, monkeypatch):
    play("/place Zed A1")
    assert main(["backup", "games.backup"]) == 0
    assert main(["restore", "games.backup"]) != 0

    monkeypatch.setenv("DATABASE_URL", "sqlite+aiosqlite:///other.db")
    assert main(["restore", "games.backup"]) == 0
    assert "Zed" in play()


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])

    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert capsys.readouterr().out == f"fivefoot {project['project']['version']}\n"
