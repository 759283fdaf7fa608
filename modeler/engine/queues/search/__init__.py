"""Finding the first entries of a long queue that meet a condition, without testing all that are ahead of them."""
