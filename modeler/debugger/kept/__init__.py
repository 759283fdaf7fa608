"""Results that are kept in a file beside the model, and the baseline that later runs are compared with."""
