import io

import pytest

from bot.cli import main
from bot.config import Settings


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test sees the developer's settings, so none can reach Discord or their database."""
    monkeypatch.chdir(tmp_path)
    for name in Settings.__struct_encode_fields__:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def play(monkeypatch, capsys):
    """Pipe lines into the program, and get what it printed."""

    def play(*lines, arguments=("play",)):
        piped = io.TextIOWrapper(io.BytesIO("\n".join(lines).encode()))
        monkeypatch.setattr("sys.stdin", piped)
        assert main(arguments) == 0
        return capsys.readouterr().out

    return play
