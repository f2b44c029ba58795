"""Actions other than a walk: jumps, teleports, pushes, grapples, mounts and attacks."""
