"""Reading a stat block's Speed line."""

import re

from bot.game.phrases import quoted
from bot.maps.stat_blocks.block import StatBlock

MODE = "walk|climb|swim|fly|burrow"
_FEET = r"(?P<feet>\d+) ?(?:ft\b\.?|feet\b\.?|['’]|(?![\w.]| ?m\b))(?: ?/ ?[\d.,]+ ?m\b\.?)?"
_SPEED = re.compile(
    rf"[\s,;]*(?:and )?(?:(?P<mode>{MODE})\w* (?:or (?P<other>{MODE})\w* )?(?:speed )?(?:of )?)?"
    rf"(?:{_FEET}|equal to (?:its )?(?:walking )?speed\.?)"
    rf"(?(mode)|(?: (?P<after>{MODE})(?:m?ing)?\b(?: speed)?(?! ?\d| speed))?)"
    r"(?P<remark>(?: ?\([^()]*\)|,? hover\b)*)",
    re.IGNORECASE,
)
_UNREAD = re.compile(rf"\s*[,;]\s*({MODE})", re.IGNORECASE)


def read_speeds(block: StatBlock, text: str) -> None:
    """Read the speeds that the text starts with, and note any that is left out."""
    place = 0
    while found := _SPEED.match(text, place):
        mode = (found["mode"] or found["after"] or "walk").lower()
        remark, place = found["remark"].lower(), found.end()
        block.hover |= "hover" in remark
        # A remark with a speed of its own qualifies that one: 30 ft. (40 ft. in wolf form).
        is_conditional = "only" in remark and not re.search(r"\d", remark)
        if mode in block.speeds or (is_conditional and block.speeds):
            block.notes.append(f"no {quoted(found[0].strip(' ,;'))}, which is not its usual speed")
            continue
        block.speeds[mode] = int((found["feet"] or "")[:9] or block.speeds.get("walk", 0))
        if found["other"]:
            block.notes.append(f"{mode.title()}, where it may be {found['other'].title()} instead")
        _read_remark(block, remark.strip(" ()"))
    if unread := _UNREAD.match(text, place):
        block.notes.append(f"no {unread[1].title()} Speed, since it is not a number of feet")


def _read_remark(block: StatBlock, remark: str) -> None:
    """Read a bracket that holds only more speeds, as in `30 ft. (swim 40 ft.)`."""
    if re.match(MODE, remark) and not _SPEED.sub("", remark).strip(" ."):
        read_speeds(block, remark)
