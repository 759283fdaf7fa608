"""The floor plan: where its places, paths and conveyors are, the marks that draw them, and edits to them."""
