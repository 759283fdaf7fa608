"""Blocks by which a token picks other tokens, carries them and sets them down."""
