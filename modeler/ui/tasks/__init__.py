"""Work that the window has other processes do."""
