"""The offline mode: corpora in, a model folder out."""
