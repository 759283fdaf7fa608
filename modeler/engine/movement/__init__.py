"""Places, units that travel between them, and tokens that are carried or go on their own."""
