"""The charts and tiles that the Charts, Dashboard and Summary panels are made of."""
