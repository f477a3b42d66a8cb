"""A synthetic city whose functions are planted, so that the right answer is known."""
