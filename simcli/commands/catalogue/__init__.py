"""`list` and `rules`: what there is, and what can be changed."""
