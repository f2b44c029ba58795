"""What only a DM does: rulings, corrections, revealing, settings and naming other DMs."""
