"""The encounter that a first `fivefoot play` opens on, as its DM would type it."""

LINES = (
    "/encounter start width:12 height:8 name:The Old Mill",
    "/terrain wall G1:G2 G7:G8",
    "/terrain rubble E3:F5",
    "/terrain water A7:D8",
    "/place Aria B4 owner:dm side:party",
    "/place Bram C4 owner:bob speed:25",
    "/place Ogre I3 owner:eve side:enemies",
    "/place Goblin H6 owner:eve side:enemies",
)
WELCOME = (
    "This is a sample encounter. You are its DM, and play Aria too: try /move G5, or "
    "/move Ogre. Bob and Eve run the others, but a DM may move anyone: /move Aria token:Goblin. "
    "/encounter start begins one of your own."
)
