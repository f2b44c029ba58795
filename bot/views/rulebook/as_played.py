"""A topic as one encounter plays it."""

from bot.game.dm.settings import setting_text
from bot.game.phrases import listed
from bot.game.state.encounter import Settings
from bot.views.markdown import bold
from bot.views.rulebook.prose import setting_meanings
from bot.views.rulebook.topic import BOOK_TITLES, Topic


def as_played(topic: Topic, settings: Settings) -> str:
    lines = [f"{bold(topic.title)} ({settings.rules} rules)"]
    lines += [f"- {line.text}" for line in topic.rules if line.holds(settings)]
    if rulings := [f"- {line.text}" for line in topic.rulings if line.holds(settings)]:
        lines += [bold(f"Table ruling{'s' * (len(rulings) > 1)}"), *rulings]
    if topic.settings:
        lines += [bold("Set here"), *(_setting(name, settings) for name in topic.settings)]
    if topic.example:
        lines.append(f"Type: `{topic.example}`")
    if source := _source(topic, settings):
        lines.append(f"-# {source}")
    return "\n".join(lines)


def setting_meaning(name: str, settings: Settings) -> str:
    """Say what a setting's current value does, from its row in `data/settings.toml`."""
    meanings, value = setting_meanings()[name], setting_text(getattr(settings, name))
    return meanings.get(value) or meanings["N"].replace("`N`", value)


def _setting(name: str, settings: Settings) -> str:
    meanings, value = setting_meanings()[name], setting_text(getattr(settings, name))
    line = f"- `{name}:{value}`: {setting_meaning(name, settings)}"
    if value not in meanings:
        return line
    others = ("a number" if each == "N" else f"`{each}`" for each in meanings if each != value)
    return f"{line} A DM can set {listed(others, 'or')}."


def _source(topic: Topic, settings: Settings) -> str:
    book = BOOK_TITLES[settings.rules]
    if section := topic.srd.get(settings.rules):
        return f"{book}: {section}"
    for edition, section in topic.srd.items():
        return f"Not in {book}, so a table ruling, after {BOOK_TITLES[edition]}: {section}"
    return f"{book} leaves this to the table." if topic.rulings else ""
