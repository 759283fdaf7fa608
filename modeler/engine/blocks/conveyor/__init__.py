"""The Conveyor block, and where the tokens are on its belt."""
