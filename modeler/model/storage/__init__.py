"""The model's file format: reading, writing and the JSON Schema."""
