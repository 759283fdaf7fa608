"""The widgets that edit one field each. `forms/registry.py` says which field gets which."""
