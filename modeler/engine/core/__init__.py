"""The clock, the event list and the loop that drives a run. Nothing here imports a block, a zone or a resource."""
