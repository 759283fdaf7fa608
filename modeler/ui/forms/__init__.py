"""Forms that are generated from the model's declarations: the dock of quick properties, and the full dialogs."""
