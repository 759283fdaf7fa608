"""What each kind of block does to a token."""
