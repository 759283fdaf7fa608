"""Every edit is a function from one `Model` to the next."""
