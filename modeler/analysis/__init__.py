"""Many runs of a model, and what can be learnt from them."""
