"""What an area looks like on the map. A look changes no rule."""

from typing import Literal

# `plain` is for an area that is made of nothing in particular.
Look = Literal[
    "plain",
    "fire",
    "ice",
    "lightning",
    "thunder",
    "acid",
    "poison",
    "radiant",
    "necrotic",
    "psychic",
    "force",
    "web",
    "darkness",
    "fog",
    "plants",
    "wind",
    "water",
    "stone",
    "grease",
    "swarm",
    "blades",
]
