"""Reads transcripts and tables as people save them."""
