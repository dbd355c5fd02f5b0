"""Training data that a language model writes: whole discussions, and rewrites of labelled texts."""
