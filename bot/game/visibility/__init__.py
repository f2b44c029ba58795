"""Who knows what: fog, the players' view, and the audience of an event."""
