"""What work waits for besides its pool: outside delays and fixed times, and when cases give up."""
