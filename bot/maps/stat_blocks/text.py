"""Stat blocks of either edition as plain text, Markdown, or a paste from a PDF or a web page."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from bot.game.phrases import quoted
from bot.maps.decoding import lines_of
from bot.maps.stat_blocks.block import Feature, StatBlock
from bot.rules.model.size import Size

_I = re.IGNORECASE
_SIZES = "|".join(Size)
_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|"
    "ooze|plant|swarm|undead"
)
# A name such as Huge Giant Crab looks like this too, so an alignment or a label must follow.
_SIZE_AND_TYPE = re.compile(
    rf"(?<!swarm of )\b({_SIZES})(?:,? or ({_SIZES}))? (?:{_TYPES})\b"
    rf"(?=[^\n]{{0,60}}?(?:,|\s(?:AC|Armou?r|Speed)\b))",
    _I,
)
_SIZE_LINE = re.compile(rf"^(?:size:? )?({_SIZES})(?:,? or ({_SIZES}))?\b", _I | re.MULTILINE)
_ARMOR = re.compile(r"\b(?:AC|Armou?r Class) \d", _I)
_MODE = "walk|climb|swim|fly|burrow"
_SPEED_LABEL = re.compile(rf"\bspeed (?=(?:(?:{_MODE})\w* )?\d)", _I)
_SPEED = re.compile(
    rf"[\s,;]*(?:and )?(?:({_MODE})\w* (?:speed )?)?(\d+) ?(?:ft\b\.?|feet\b|['’]|(?![\w.]| ?m\b))"
    r"((?: ?\([^()]*\))*)",
    _I,
)
_SCORE_TABLE = re.compile(r"\bSTR DEX CON INT WIS CHA\W+?(\d+)(?: ?\([^)]*\))? (\d+)\b", _I)
_LABELS = (
    "Senses|Languages|Challenge|CR|Gear|Skills|Saving Throws|Passive Perception|Proficiency Bonus|"
    "(?:Damage |Condition )?(?:Immunities|Resistances|Vulnerabilities)|Traits|Actions"
)
# A heading, or a list of spells: lines that end with no full stop.
_UNPUNCTUATED = re.compile(r"traits:?|(?:\w+ )?(?:re)?actions:?|(?:at will|\d/day)\b.*", _I)
_FEATURE = re.compile(r"([A-Z][\w'’/-]*(?: [\w'’/-]+){0,5}?) ?(?:\([^()]*\))?[.:](?: |$)")
_LONGEST_HEAD = 2500  # characters before the traits


def read_text_blocks(text: str) -> list[StatBlock]:
    """Return each stat block in the text. There is always one, though it may lack every part."""
    plain = _plain(text)
    starts = [
        m for m in _SIZE_AND_TYPE.finditer(plain) if _ARMOR.search(plain, m.end(), m.end() + 150)
    ]
    if not starts:
        size = _SIZE_AND_TYPE.search(plain) or _size_line(plain)
        return [
            _block(
                plain[: size.start()] if size else "", size, plain[size.start() if size else 0 :]
            )
        ]
    ends = [_name_start(plain, match.start()) for match in starts[1:]] + [len(plain)]
    return [
        _block(
            plain[_name_start(plain, match.start()) : match.start()],
            match,
            plain[match.start() : end],
        )
        for match, end in zip(starts, ends, strict=True)
    ]


def _plain(text: str) -> str:
    """The text without markup, on lines that are neither blank nor padded."""
    text = re.sub(r"<br\s*/?>|</(?:p|tr|h\d|div)>", "\n", text, flags=_I)
    text = html.unescape(re.sub(r"</?[a-zA-Z][^<>]{0,200}>", " ", text))
    text = re.sub(r"\[([^\[\]]{1,80})\]\([^()\s]*\)", r"\1", text)  # a Markdown link
    text = re.sub(r"[-\xad\u2010\u2011–−]+", "-", "\n".join(lines_of(text)))
    text = re.sub(r"[*_#\\]|^[\s>-]*(?=\D)|\{\{\S*|\}\}", "", text, flags=re.MULTILINE)
    lines = (" ".join(re.sub(r"\||::", " ", line).split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if re.search(r"\w", line))


def _size_line(plain: str) -> re.Match[str] | None:
    """The first line after the name that starts with a size, for a type that is not the SRD's."""
    return _SIZE_LINE.search(plain, plain.find("\n") + 1)


def _name_start(plain: str, size_start: int) -> int:
    """Where the name begins: on the size's own line, or else on the line before."""
    return plain.rfind("\n", 0, max(0, size_start - 1)) + 1


def _block(before: str, size: re.Match[str] | None, body: str) -> StatBlock:
    names = before.strip(" ,:-\n").splitlines() or ([] if size else body.splitlines()[:1])
    block = StatBlock(name=names[-1] if names else None, features=list(_features(body)))
    head = " ".join(body[:_LONGEST_HEAD].replace(":", " ").split())
    if size:
        block.size = Size(size[1].lower())
        if size[2]:
            block.notes.append(f"{size[1].title()}, where it may also be {size[2].title()}")
    _read_speeds(block, head)
    table = _SCORE_TABLE.search(head)
    block.strength = int(table[1]) if table else _number(r"\bSTR(?:ENGTH)? (\d+)", head)
    block.dexterity = int(table[2]) if table else _number(r"\bDEX(?:TERITY)? (\d+)", head)
    block.initiative = _number(r"\bInitiative ([+-] ?\d+|0)\b", head)
    block.senses = next(_after("Senses", head), None)
    block.immunities = " ".join(_after("Immunities", head))
    if actions := re.search(
        r"^(?:re)?actions\b|\b(?:melee|ranged)\b.{0,30}\battack\b", body, _I | re.MULTILINE
    ):
        block.actions = " ".join(body[actions.start() :].split())
    return block


def _number(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text, _I)
    return int(found[1].replace(" ", "")[:9]) if found else None


def _after(label: str, head: str) -> Iterator[str]:
    """The text of each line with that label, which a PDF may have wrapped."""
    yield from re.findall(rf"\b{label} (.{{0,300}}?)(?=\b(?:{_LABELS})\b|$)", head, _I)


def _read_speeds(block: StatBlock, head: str) -> None:
    label = _SPEED_LABEL.search(head)
    place = label.end() if label else len(head)
    while found := _SPEED.match(head, place):
        mode, remark, place = (found[1] or "walk").lower(), found[3].lower(), found.end()
        block.hover |= "hover" in remark
        # A remark with a speed of its own qualifies that one: 30 ft. (40 ft. in wolf form).
        is_conditional = "only" in remark and not re.search(r"\d", remark)
        if mode in block.speeds or (is_conditional and block.speeds):
            block.notes.append(f"no {quoted(found[0].strip(' ,;'))}, which is not its usual speed")
        else:
            block.speeds[mode] = int(found[2][:9])


def _features(body: str) -> Iterator[Feature]:
    """The traits and actions. Each starts a line with its name, after a line that has ended."""
    name, text = "", list[str]()
    for before, line in pairwise(["", *body.splitlines()]):
        has_ended = not name or before.endswith((".", ")")) or _UNPUNCTUATED.fullmatch(before)
        found = _FEATURE.match(line) if has_ended else None
        if found and _is_a_title(found[1]):
            if name:
                yield Feature(name, " ".join(text))
            name, text = found[1], [line[found.end() :]]
        else:
            text.append(line)
    if name:
        yield Feature(name, " ".join(text))


def _is_a_title(words: str) -> bool:
    """Whether these words are a feature's name, and not a sentence or a label inside one."""
    is_a_label = re.search(r"\b(?:Hit|Failure|Success|Trigger|Response|Saving Throw|Roll)$", words)
    return not is_a_label and all(word[0].isupper() or len(word) < 5 for word in words.split())
