"""One step at a time: speeds, what a step costs, who may pass whom, jumps, pushes and falls."""
