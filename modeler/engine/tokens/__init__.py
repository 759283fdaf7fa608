"""A token's life: what it holds, how it relates to others, and the case that it belongs to."""
