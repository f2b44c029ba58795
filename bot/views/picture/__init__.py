"""The map as a picture: cached tiles and sprites, stamped onto only the part that is shown."""
