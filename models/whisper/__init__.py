"""Whisper's engines: each turns clips and prompts into timed tokens, on another library."""
