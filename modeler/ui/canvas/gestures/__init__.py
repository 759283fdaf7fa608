"""One small object for each thing that the pointer can do. Escape cancels any of them."""
