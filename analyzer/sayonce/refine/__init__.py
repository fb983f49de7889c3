"""Hand candidates to the person's own language model, and read its answer."""
