"""The bot's event loop. With uvloop, a move takes a tenth less processor time than with asyncio."""

try:
    from uvloop import run as run_until_done
except ImportError:  # it is installed only where it has a wheel, so never on Windows
    from asyncio import run as run_until_done  # type: ignore[assignment]

__all__ = ["run_until_done"]
