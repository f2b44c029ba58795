"""The menu under a cast, for those who failed its save."""

import msgspec

from bot.game import limits
from bot.game.state.events import Cast
from bot.game.state.offer import Offer
from bot.views.reply import Choice, Menu


def failed_save_menu(cast: Cast) -> Menu | None:
    """Return a menu of the targets nearest the caster, from which several can be chosen at once."""
    if cast.failed_save is None or not cast.targets:
        return None
    common = {"caster": cast.tokens[0], "spell": cast.spell, "result": cast.failed_save}
    choices = [
        Choice(
            target.name,
            Offer(
                "failed-save", msgspec.to_builtins(common | {"caught": [(target.token, target.at)]})
            ),
            f"{target.avrae_name}, at {target.at.square}",
        )
        for target in sorted(cast.targets, key=lambda target: target.nearness)[
            : limits.MENU_CHOICES
        ]
    ]
    verb = "Push" if cast.failed_save.feet else cast.spell
    return Menu(f"{verb} those who failed the save", choices, several=True)
