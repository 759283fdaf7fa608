"""The process graph: what follows what, parallel sections, decisions, deadlines and limits on work in progress."""
