"""General widgets, icons and the theme. Nothing here imports the rest of the window."""
