"""Finding routes and ranges."""
