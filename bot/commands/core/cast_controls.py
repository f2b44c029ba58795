"""The menu under a cast, for those who failed its save."""

import msgspec

from bot.game import limits
from bot.game.state.events import Cast
from bot.game.state.offer import Offer
from bot.views.reply import Choice, Menu


def failed_save_menu(cast: Cast, change: int | None = None) -> Menu | None:
    """Return a menu of the targets nearest the caster, from which several can be chosen at once.

    `change` is the id of the call that made the cast. The menu is refused while that is undone.
    """
    if cast.failed_save is None or not cast.targets:
        return None
    common = {"caster": cast.tokens[0], "spell": cast.spell, "result": cast.failed_save}
    common["change"] = change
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
    verb = "Knock down" if cast.failed_save.condition == "prone" else cast.spell
    verb = "Push" if cast.failed_save.feet else verb
    return Menu(f"{verb} those who failed the save", choices, several=True)
