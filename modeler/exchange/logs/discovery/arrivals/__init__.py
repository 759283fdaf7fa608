"""When cases arrive, and how many."""
