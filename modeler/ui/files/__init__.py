"""Opening, saving, recovering and watching a model's file."""
