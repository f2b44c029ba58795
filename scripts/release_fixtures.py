"""`python -m scripts.release_fixtures` plays a game, and keeps it in tests/fixtures/VERSION.

Every later version must open what it writes, so run it for a release and never again after.
"""

import asyncio
import gzip
import json
import shutil
import tempfile
import tomllib
from contextlib import chdir
from pathlib import Path
from typing import Any

from bot.service import backup
from bot.views.reply import Reply
from tests.fixtures.players import (
    BACKUP,
    BLANK,
    DATABASE,
    EXPORT,
    FOLDER,
    GAME,
    IMPORT,
    OUTCOMES,
    Players,
    playing,
)
from tests.maps import files

# `who> line` must change something or be answered with buttons; `click` presses the latest.
SCRIPTS = {
    GAME: """
        dm> /encounter start map:cellar.jpg grid:16x12 name:The Cellar
        dm> click Show the table
        dm> /terrain rubble E5:F6
        dm> /terrain water A11:D12
        dm> /terrain pit H11 height:10
        dm> /terrain climb A8:B8 height:10
        dm> /terrain narrow E1
        dm> /wall add K1:K12 edge:e
        dm> /wall add K3 edge:e kind:door
        dm> /wall add K6 edge:e kind:window
        dm> /wall add K10 edge:e kind:secret-door
        dm> /door lock K3
        ann> /place Aria B2 traits:halfling-nimbleness size:small
        ann> /token edit Aria art:aria.png
        ann> /character save
        bob> /place Bram C3 speed:30 ft., Fly 40 ft. strength:16
        cy> /place Cora B4
        dm> /place Ogre F2
        dm> /place Goblin H7 count:3
        dm> /place Warhorse C5 side:party
        dm> /place Lurker N9 hidden:true
        cy> /mount Warhorse token:Cora
        dm> /zone add Spirit Guardians follows:Cora rounds:10
        dm> /zone add Trap at:J11 shape:cube size:10 note:Darts fly hidden:true
        dm> /condition add frightened token:GO1 source:Bram rounds:3
        dm> /condition add exhaustion token:GO2 level:2
        dm> /condition add prone token:GO3
        dm> /encounter settings fog:on sight:40 diagonals:exact remind:24 skip:72
        dm> /fog reveal O1:P2
        dm> /fog hide A12
        dm> /encounter save Cellar
        bob> /move C2 height:10
        bob> /endturn
        dm> /initiative 20 token:Aria
        dm> /initiative 15 token:Bram
        dm> /initiative 12 token:Cora,Warhorse
        dm> /initiative 8 token:Ogre,GO*,Lurker
        dm> /turns start initiative
        cy> /away bob
        ann> /move E2 say:She darts in.
        ann> /endturn
        dm> /turns back
        dm> /push Goblin 2 distance:5 direction:s
        dm> /undo
        dm> /fix Aria left:30 reason:Second wind
        ann> /move D2
        ann> /move J12 route:cheapest
        ann> click Ask the DM
        ann> /move A1 preview:true
        ann> /move 5s
        ann> /log
        dm> /rulings
        dm> /range
        dm> /encounter end
        dm> /forget channel
        dm> /encounter start map:cellar.jpg grid:8x6
    """,
    IMPORT: """
        dm> /encounter start map:cellar.jpg grid:16x12
    """,
    BLANK: """
        dm> /place Pip C3
        dm> /place Rat E5
        dm> /move D3
        dm> /turns start sides
        dm> /move D4 token:Pip
        dm> click Move
        dm> click E
    """,
}


async def play(players: Players) -> list[dict[str, Any]]:
    """Play the scripted game, and return every button and menu choice that was offered."""
    buttons: list[dict[str, Any]] = []
    for channel, script in SCRIPTS.items():
        for step in script.strip().splitlines():
            who, line = step.strip().split("> ", 1)
            before = await players.service.look(channel)
            if line.startswith("click "):
                last = next(b for b in reversed(buttons) if line == f"click {b['label']}")
                reply = await players.press(who, channel, last["message"], last["index"])
            else:
                reply = await players.type(who, line, channel)
            offered = _buttons(reply, who, channel)
            changed = await players.service.look(channel) is not before
            assert changed or offered or " save" in line, (step, reply.messages[0].text)
            await players.service.posted(channel, *(message.id for message in reply.messages))
            buttons += offered
    return buttons


def _buttons(reply: Reply, who: str, channel: int) -> list[dict[str, Any]]:
    buttons = []
    for message in reply.messages:
        controls = [button for row in message.rows for button in row]
        for index, control in enumerate([*controls, *getattr(message.menu, "choices", ())]):
            place = {"channel": channel, "message": message.id, "index": index}
            presser = who if control.offer.user else "dm"
            named = {"label": control.label, "command": control.offer.command, "who": presser}
            if not getattr(control, "disabled", False):
                buttons.append(named | place)
    return buttons


def _copy_of_the_game() -> str:
    return f"sqlite:///{shutil.copy('game.db', 'copy.db')}"


async def record() -> tuple[bytes, dict[str, Any]]:
    """Return the game's export, and what its buttons and its history do."""
    async with playing("sqlite:///game.db") as players:
        buttons = await play(players)
        export, standing = await players.export(), await players.standing()
    # Keep the latest button of each kind, which is the most likely to still work.
    latest = {(each["channel"], each["command"], each["label"]): each for each in buttons}
    for button in latest.values():
        async with playing(_copy_of_the_game()) as players:
            button["outcome"] = await players.outcome(button)
    async with playing(_copy_of_the_game()) as players:
        undone = await players.turn_history("/undo")
    return export, {"standing": standing, "buttons": list(latest.values()), "undone": undone}


def make(target: Path) -> None:
    Path("cellar.jpg").write_bytes(files.saved(files.painting(320, 240, 20)))
    Path("aria.png").write_bytes(files.saved(files.painting(48, 48), "PNG"))
    export, outcomes = asyncio.run(record())
    target.mkdir(exist_ok=True)
    asyncio.run(backup("sqlite:///game.db", target / BACKUP))
    (target / DATABASE).write_bytes(gzip.compress(Path("game.db").read_bytes(), mtime=0))
    (target / EXPORT).write_bytes(export)
    (target / OUTCOMES).write_text(json.dumps(outcomes, indent=1) + "\n")


if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        make(FOLDER / project["version"])
