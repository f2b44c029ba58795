"""What actions have in common: conditions, hazards, falls, labels and sightings."""
