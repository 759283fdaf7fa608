"""Parts of a model that stand for one in each row of a table."""
