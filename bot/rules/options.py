"""The edition and the house options that the rules read."""

from typing import Literal

from msgspec import Struct

Edition = Literal["2024", "2014"]
Diagonals = Literal["standard", "alternating", "exact", "double"]
AmbientLight = Literal["bright", "dim", "dark"]


class Options(Struct, frozen=True, kw_only=True):
    rules: Edition = "2024"
    diagonals: Diagonals = "standard"
    occupied: Literal["rules", "difficult"] = "rules"
    sharing: Literal["rules", "everyone", "displace", "ignore"] = "rules"
    footprint: Literal["any", "entered"] = "any"
    corpses: Literal["clear", "difficult"] = "clear"
    pushes: Literal["enter", "stop"] = "enter"
    light: AmbientLight = "bright"

    @property
    def sight_limit(self) -> int:
        """How many feet anyone can see at most, or 0 for no limit."""
        return 0
