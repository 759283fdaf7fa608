"""The parts of reading an event log: its file, its times, its lifecycle and its attributes."""
