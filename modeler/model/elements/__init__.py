"""Everything that a model's file can declare."""
