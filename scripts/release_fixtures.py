"""`python -m scripts.release_fixtures` plays some games, and keeps them in tests/fixtures/VERSION.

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
    DUNGEON,
    EXPORTS,
    FOLDER,
    FOLLOWED,
    GAME,
    IMPORT,
    OUTCOMES,
    USERS,
    Players,
    playing,
)
from tests.game.avrae import now, summary_text, turn_text
from tests.maps import files

STAT_BLOCK = """Bog Drake
Large dragon, unaligned
Speed 25 ft., fly 60 ft.
STR DEX CON INT WIS CHA
19 (+4) 8 (-1) 16 (+3) 5 (-3) 12 (+1) 7 (-2)
Condition Immunities prone
Senses darkvision 60 ft.
Actions
Bite. Melee Weapon Attack: +7 to hit, reach 10 ft., one target.
Mud Breath. Each creature in a 15-foot cone must make a DC 14 Dexterity saving throw.
"""
COMBAT = ("17: Aria <20/24 HP> (AC 15)", "12: OR1 <Bloodied> (Prone)", "9: Bram <9/9 HP>")
# `who> line` must change something or be answered with buttons; `click` presses the latest.
# `avrae> ROUND NAME PLAYER` is Avrae passing the turn in COMBAT.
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
    DUNGEON: """
        dm> /character import file:drake.txt
        dm> /encounter start width:10 height:8 name:The Gate
        ann> /place Aria B2 species:dwarf
        bob> /place Bram B3 light:torch traits:sentinel
        dm> /place Owl C2 owner:ann
        dm> /place Guard H6
        dm> /encounter start width:24 height:12 name:The Crypt party:C3
        dm> click Confirm
        dm> /terrain wall Q1:Q12
        dm> /wall add A9 D12 edge:line
        dm> /mark add kind:light at:J3 source:lamp
        dm> /mark add kind:stairs at:B6 to:T6 feet:15
        dm> /mark add kind:note at:V9 text:A loose flagstone
        dm> /zone add Darts at:E6 effect:trap note:DC 13 Dexterity save
        dm> /place Bog Drake K2
        dm> /place Skeleton H6 count:2
        dm> /place Ghoul V3
        dm> /encounter settings fog:on light:dark join:invited
        dm> /initiative 20 token:Aria
        dm> /initiative 15 token:Bram
        dm> /initiative 10 token:Bog Drake,SK*,Ghoul
        ann> /initiative token:Owl alongside:Aria
        dm> /turns start initiative
        dm> /condition add enlarge token:SK2
        dm> /condition add hexed token:SK1
        dm> click Add as a marker
        dm> /token edit Owl monster:Hawk
        ann> /cast Web at:L4
        ann> /move 2s, E6, E8 end:true
        ann> /cast Thunderwave at:SK1
        ann> /cast Fireball at:E7
        ann> /cast Shatter
        ann> /cast Misty Step at:P11
        ann> click Ask the DM
        ann> /move away from SK1
        ann> /move trigger:The drake comes near
        ann> /endturn
        bob> /cast Wall of Force at:F10 J10
        bob> /move
        ann> /move D7
        ann> click Queue for my turn
        ann> /cast Fog Cloud at:N9 end:true
        ann> click Queue for my turn
        bob> click Catch up
    """,
    FOLLOWED: """
        dm> /encounter start width:30 height:20
        dm> /place Aria B2 side:party
        bob> /place Bram B3
        dm> /place Orc Y15
        dm> /encounter settings follow:avrae
        avrae> 1 Aria ann
        ann> /move D2
        avrae> 1 OR1 dm
        avrae> 1 Bram bob
    """,
}


async def play(players: Players) -> list[dict[str, Any]]:
    """Play the scripted games, and return every button and menu choice that was offered."""
    buttons: list[dict[str, Any]] = []
    for channel, script in SCRIPTS.items():
        for step in script.strip().splitlines():
            who, line = step.strip().split("> ", 1)
            before = await players.service.look(channel)
            if who == "avrae":
                reply = await _pass_turn(players, channel, *line.split())
            elif line.startswith("click "):
                last = next(b for b in reversed(buttons) if line == f"click {b['label']}")
                reply = await players.press(who, channel, last["message"], last["index"])
            else:
                reply = await players.type(who, line, channel)
            offered = _buttons(reply, channel)
            changed = await players.service.look(channel) is not before
            is_kept = line.startswith(("/character", "/encounter save"))
            assert changed or offered or is_kept, (step, reply.messages[0].text)
            await players.service.posted(channel, *(message.id for message in reply.messages))
            buttons += offered
    return buttons


async def _pass_turn(players: Players, channel: int, round_: str, name: str, who: str) -> Reply:
    """Deliver the edit of Avrae's summary, and then its turn message."""
    score, status = next(line.split(": ") for line in COMBAT if f": {name} " in line)
    summary = summary_text(COMBAT, int(round_), name)
    await players.hear("avrae-summary", channel, text=summary, message=1 << 22, time=now())
    turn = turn_text(score, round_, name, [USERS[who]], status)
    return await players.hear("avrae-turn", channel, text=turn, message=now())


def _buttons(reply: Reply, channel: int) -> list[dict[str, Any]]:
    buttons = []
    for message in reply.messages:
        controls = [button for row in message.rows for button in row]
        for index, control in enumerate([*controls, *getattr(message.menu, "choices", ())]):
            place = {"channel": channel, "message": message.id, "index": index}
            presser = next((n for n, key in USERS.items() if key == control.offer.user), "dm")
            named = {"label": control.label, "command": control.offer.command, "who": presser}
            if not getattr(control, "disabled", False):
                buttons.append(named | place)
    return buttons


def _copy_of_the_game() -> str:
    return f"sqlite:///{shutil.copy('game.db', 'copy.db')}"


async def record() -> tuple[dict[int, bytes], dict[str, Any]]:
    """Return the games' exports, and what their buttons and their histories do."""
    async with playing("sqlite:///game.db") as players:
        buttons = await play(players)
        exports = {channel: await players.export(channel) for channel in EXPORTS}
        standing = await players.standing()
    # Keep the latest button of each kind, which is the most likely to still work.
    latest = {(each["channel"], each["command"], each["label"]): each for each in buttons}
    for button in latest.values():
        async with playing(_copy_of_the_game()) as players:
            button["outcome"] = await players.outcome(button)
    async with playing(_copy_of_the_game()) as players:
        undone = {channel: await players.turn_history("/undo", channel) for channel in EXPORTS}
    histories = {"undone": undone.pop(GAME), "undone elsewhere": undone}
    return exports, {"standing": standing, "buttons": list(latest.values())} | histories


def make(target: Path) -> None:
    Path("cellar.jpg").write_bytes(files.saved(files.painting(320, 240, 20)))
    Path("aria.png").write_bytes(files.saved(files.painting(48, 48), "PNG"))
    Path("drake.txt").write_text(STAT_BLOCK)
    exports, outcomes = asyncio.run(record())
    target.mkdir(exist_ok=True)
    asyncio.run(backup("sqlite:///game.db", target / BACKUP))
    (target / DATABASE).write_bytes(gzip.compress(Path("game.db").read_bytes(), mtime=0))
    for channel, export in exports.items():
        (target / EXPORTS[channel]).write_bytes(export)
    (target / OUTCOMES).write_text(json.dumps(outcomes, indent=1) + "\n")


if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        make(FOLDER / project["version"])
