from typing import get_type_hints

import pytest

from bot.game.state import changes
from bot.game.state.encounter import Encounter, Token
from bot.rules.grid.ground import Door
from bot.rules.model.creature import TurnState
from bot.rules.model.zone import Zone

STORED = {
    changes.EncounterChanges: Encounter,
    changes.TokenChanges: Token,
    changes.TurnChanges: TurnState,
    changes.DoorChanges: Door,
    changes.ZoneChanges: Zone,
}


@pytest.mark.parametrize(("written", "stored"), STORED.items())
def test_each_field_that_can_be_written_is_stored_with_that_type(written, stored):
    assert get_type_hints(written).items() <= get_type_hints(stored).items()
