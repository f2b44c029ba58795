"""Stat blocks of either edition as plain text, Markdown, or a paste from a PDF or a web page."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from bot.maps.decoding import lines_of
from bot.maps.stat_blocks.block import Feature, StatBlock
from bot.maps.stat_blocks.speeds import MODE, read_speeds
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
_SPEED_LABEL = re.compile(rf"\bspeed (?=(?:(?:{MODE})\w* )?\d)", _I)
_SPEED_LINE = re.compile(r"^speed\b", _I | re.MULTILINE)
_SCORE_TABLE = re.compile(r"\bSTR ?DEX ?CON ?INT ?WIS ?CHA\W+?(\d+)(?: ?\([^)]*\) ?| )(\d+)\b", _I)
_LABELS = (
    "Senses|Languages|Challenge|CR|Gear|Skills|Saving Throws|Passive Perception|Proficiency Bonus|"
    "(?:Damage |Condition )?(?:Immunities|Resistances|Vulnerabilities)|Traits|Actions"
)
# A heading, or a list of spells: lines that end with no full stop.
_UNPUNCTUATED = re.compile(r"traits:?|(?:\w+ )?(?:re)?actions:?|(?:at will|\d/day)\b.*", _I)
_FEATURE = re.compile(r"([A-Z][\w'’/-]*(?: [\w'’/-]+){0,5}?) ?(?:\([^()]*\))?[.:](?: |$)")
_RECHARGES = re.compile(r"[^.(]{1,40}\((?:Recharge|\d/Day)", _I)
_RUN_ON_FEATURE = re.compile(
    r"(?:(?<=[.)])|(?<=Traits)|(?<=[Aa]ctions)) (?!Traits|(?:\w+ )?(?:Re)?[Aa]ctions)"
    r"(?=[A-Z][\w'’-]+(?: (?:[A-Z][\w'’-]+|of|the|and)){0,4}(?: \([^()]*\))?\. )"
    r"|(?<=[.)]) (?=(?:Traits|(?:Bonus |Legendary )?Actions|Reactions) )"
)
# What may stand between a name and the size: a web page's badge, or a sentence of description.
_NO_NAME = re.compile(r"Legacy\b.*|(?:\S+ ){5,}\S+[.!]")
_UNPRINTED = re.compile(r"\xad\n?|\x00|\x1b\[[\d;]*m")  # soft hyphens, padding and colour codes
_FEWEST_LINES = 3
_LONGEST_SIZE_LINE = 180
_LONGEST_HEAD = 2500  # characters before the traits


def read_text_blocks(text: str) -> list[StatBlock]:
    """Return each stat block in the text. There is always one, though it may lack every part."""
    plain = _plain(text)
    starts = _size_lines(plain)
    if not starts:
        size = _SIZE_AND_TYPE.search(plain) or _size_line(plain)
        start = size.start() if size else 0
        return [_block(plain[:start], size, plain[start:])]
    names = [_name_start(plain, match.start()) for match in starts]
    ends = [*names[1:], len(plain)]
    return [
        _block(plain[name : size.start()], size, plain[size.start() : end])
        for name, size, end in zip(names, starts, ends, strict=True)
    ]


def _plain(text: str) -> str:
    """The text without markup, on lines that are neither blank nor padded."""
    text = re.sub(r"<br\s*/?>|</(?:p|tr|h\d|div)>", "\n", text, flags=_I)
    text = html.unescape(re.sub(r"</?[a-zA-Z][^<>]{0,200}>", " ", text))
    text = re.sub(r"\[([^\[\]]{1,80})\]\([^()\s]*\)", r"\1", text)  # a Markdown link
    text = _UNPRINTED.sub("", "\n".join(lines_of(text)))
    text = re.sub(r"[-\u2010\u2011–−]+", "-", text)
    text = re.sub(r"[*_#\\]|^[\s>-]*(?=\D)|\{\{\S*|\}\}", "", text, flags=re.MULTILINE)
    lines = (" ".join(re.sub(r"\||::", " ", line).split()) for line in text.split("\n"))
    return _unwrapped("\n".join(line for line in lines if re.search(r"\w", line)))


def _unwrapped(text: str) -> str:
    """The text without the line breaks that a PDF puts inside a word or a bracket."""
    text = re.sub(r"(?<=[a-z])(?<!foot)-\n(?=[a-z])(?!foot)", "", text)
    return re.sub(r"\([^()]{1,80}\)", lambda bracket: bracket[0].replace("\n", " "), text)


def _size_lines(plain: str) -> list[re.Match[str]]:
    """The size of each block, which is the last one before its Armor Class."""
    found, done = [], 0
    for armor in _ARMOR.finditer(plain):
        start = max(done, armor.start() - _LONGEST_SIZE_LINE)
        sizes = list(_SIZE_AND_TYPE.finditer(plain, start, armor.end()))
        # For a type that is not the SRD's. An object in an action has an Armor Class, but no Speed.
        if not sizes and _SPEED_LINE.search(plain, armor.end(), armor.end() + _LONGEST_SIZE_LINE):
            sizes = list(_SIZE_LINE.finditer(plain, max(start, 1), armor.start()))
        found += sizes[-1:]
        done = armor.end()
    return found


def _size_line(plain: str) -> re.Match[str] | None:
    """The first line after the name that starts with a size, for a type that is not the SRD's."""
    return _SIZE_LINE.search(plain, plain.find("\n") + 1)


def _name_start(plain: str, size_start: int) -> int:
    """Where the name begins: on the size's own line, or else on the last line that can be one."""
    start = plain.rfind("\n", 0, max(0, size_start - 1)) + 1
    if start and _NO_NAME.fullmatch(plain[start:size_start].strip()):
        return plain.rfind("\n", 0, start - 1) + 1
    return start


def _name(before: str) -> str | None:
    lines = before.strip(" ,:-\n").splitlines()
    names = [line for line in lines if not _NO_NAME.fullmatch(line)] or lines
    return re.sub(r"\W+CR [\d/]+\)?$", "", names[-1]) if names else None


def _block(before: str, size: re.Match[str] | None, body: str) -> StatBlock:
    if body.count("\n") < _FEWEST_LINES:  # it lost its line breaks in pasting
        body = _RUN_ON_FEATURE.sub("\n", body)
    name = _name(before if size else body.partition("\n")[0])
    block = StatBlock(name=name, features=list(_features(body)))
    lines = (line[:1].upper() + line[1:] for line in body[:_LONGEST_HEAD].splitlines())
    head = " ".join(" ".join(lines).replace(":", " ").split())
    head = re.sub(r"(?<=\d),(?=\d{3}\b)", "", head)  # 1,000 ft.
    if size:
        block.size = Size(size[1].lower())
        if size[2]:
            block.notes.append(f"{size[1].title()}, where it may also be {size[2].title()}")
    if label := _SPEED_LABEL.search(head):
        read_speeds(block, head[label.end() :])
    table = _SCORE_TABLE.search(head)
    block.strength = int(table[1]) if table else _number(r"\bS ?TR(?:ENGTH)? ?(\d+)", head)
    block.dexterity = int(table[2]) if table else _number(r"\bD ?EX(?:TERITY)? ?(\d+)", head)
    block.initiative = _number(r"\bInitiative ([+-] ?\d+|0)\b", head)
    block.senses = next(_after("Senses", head), None)
    block.immunities = " ".join(_after("Immunities", head))
    if actions := re.search(
        r"^(?:re)?actions\b|\b(?:melee|ranged)\b.{0,30}\battack\b", body, _I | re.MULTILINE
    ):
        text = " ".join(body[actions.start() :].split())
        # The version of `!monster` that Avrae shows to players only counts the actions.
        block.actions = text if "." in text else None
    return block


def _number(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text, _I)
    return int(found[1].replace(" ", "")[:9]) if found else None


def _after(label: str, head: str) -> Iterator[str]:
    """The text of each line with that label, which a PDF may have wrapped.

    A label has a capital letter, unlike the same word in a trait's sentence.
    """
    start = rf"\b(?=(?-i:[A-Z]))(?:Damage |Condition )?{label} "
    yield from re.findall(rf"{start}(.{{0,300}}?)(?=\b(?:{_LABELS})\b|$)", head, _I)


def _features(body: str) -> Iterator[Feature]:
    """The traits and actions. Each starts a line with its name, after a line that has ended."""
    name, text = "", list[str]()
    for before, line in pairwise(["", *body.splitlines()]):
        has_ended = not name or before.endswith((".", ")")) or _UNPUNCTUATED.fullmatch(before)
        found = _FEATURE.match(line) if has_ended or _RECHARGES.match(line) else None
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
