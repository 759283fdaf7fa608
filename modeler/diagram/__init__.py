"""How a model looks: shapes, layout, the routes of flows, and SVG. Nothing here needs Qt."""
