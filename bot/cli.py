"""The `fivefoot` program. Each subcommand imports only what it needs, to start quickly."""

import argparse
import asyncio
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bot import __version__
from bot.config import TOKEN_HELP, load_settings
from bot.game.errors import RefusedError
from bot.game.phrases import counted

# A supervisor should restart after FAILED, and not after REFUSED: that needs a person.
FAILED = 1
REFUSED = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    # NumPy would start a thread for each core, for linear algebra that is never used.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can write an arrow
    try:
        return options.action(options) or 0
    except RefusedError as error:
        return _fail(error, REFUSED)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else error, FAILED)
    except Exception as error:
        from bot.service import StoreError

        if not isinstance(error, StoreError):
            raise
        return _fail(error, FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fivefoot",
        description="A referee of D&D 5e movement on a square grid. With no command: `run` if "
        "DISCORD_TOKEN is set, else `play`.",
        epilog="Settings come from the environment or from .env: DISCORD_TOKEN, DATABASE_URL, "
        "SHARD_COUNT, SHARD_IDS, HEALTH_PORT, HEALTH_HOST, LOG_LEVEL, FOLLOW_AVRAE, "
        "AVRAE_USER_ID.",
    )
    parser.add_argument("--version", action="version", version=f"fivefoot {__version__}")
    parser.set_defaults(action=_run_or_play)
    commands = parser.add_subparsers(title="commands")
    commands.add_parser("run", help="run the Discord bot").set_defaults(action=_run)
    commands.add_parser("play", help="play in this terminal").set_defaults(action=_play)
    doctor = commands.add_parser("doctor", help="check the set-up, and say what to fix")
    doctor.set_defaults(action=_doctor)

    convert = commands.add_parser("convert", help="make any map file small enough to upload")
    convert.add_argument("file", type=Path)
    convert.add_argument("-o", "--output", type=Path, help="default: FILE.fivefoot.json")
    convert.add_argument("--grid", help="a picture's grid: 30x20, 140px or 140px+12+8")
    convert.add_argument("--art", type=Path, help="a picture to lay under a map that has none")
    convert.add_argument("--name", default="", help="which scene of a Foundry pack to convert")
    convert.set_defaults(action=_convert)

    backup = commands.add_parser("backup", help="copy all stored data to a file")
    backup.add_argument("output", type=Path)
    backup.set_defaults(action=_backup)

    restore = commands.add_parser("restore", help="load a backup into the database")
    restore.add_argument("file", type=Path)
    restore.add_argument("--replace", action="store_true", help="delete what it holds now")
    restore.set_defaults(action=_restore)
    return parser


def _run_or_play(options: argparse.Namespace) -> None:
    if load_settings().discord_token:
        _run(options)
    else:
        _say(f"There is no DISCORD_TOKEN, so this is a game in the terminal. {TOKEN_HELP}\n")
        _play(options)


def _run(_: argparse.Namespace) -> None:
    settings = load_settings()
    if not settings.discord_token:
        raise RefusedError(
            f"DISCORD_TOKEN is not set. {TOKEN_HELP} To play without Discord: fivefoot play"
        )
    from bot.chat.event_loop import run_until_done
    from bot.chat.run import run

    run_until_done(run(settings))


def _doctor(_: argparse.Namespace) -> int:
    from bot.chat.doctor import doctor

    return 0 if asyncio.run(doctor(_say)) else FAILED


def _play(_: argparse.Namespace) -> None:
    from bot.terminal.play import play

    asyncio.run(play(load_settings().database_url))


def _convert(options: argparse.Namespace) -> None:
    from bot.terminal.convert import convert_showing_progress

    source: Path = options.file
    target = options.output or source.parent / f"{source.stem}.fivefoot.json"
    _say(convert_showing_progress(source, target, options.grid, options.art, options.name))


def _backup(options: argparse.Namespace) -> None:
    from bot.service import backup

    count = asyncio.run(backup(load_settings().database_url, options.output))
    _say(f"Backed up {counted(count, 'channel')} to {options.output}.")


def _restore(options: argparse.Namespace) -> None:
    from bot.service import restore

    url = load_settings().database_url
    count = asyncio.run(restore(url, options.file, replace=options.replace))
    _say(f"Restored {counted(count, 'channel')} from {options.file}.")


def _say(text: str) -> None:
    sys.stdout.write(f"{text}\n")


def _fail(cause: object, status: int) -> int:
    sys.stderr.write(f"fivefoot: {cause}\n")
    return status
