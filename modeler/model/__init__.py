"""The model: immutable elements, their file, the checks and the edits."""
