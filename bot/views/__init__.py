"""Events and refusals as words, the text map and the picture."""
