"""The four studies: comparing scenarios, what would help, optimising, and advice on the warm-up."""
