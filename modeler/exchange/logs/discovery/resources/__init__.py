"""The pools: their members, hours, units, stops and queues."""
