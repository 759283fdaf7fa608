"""Charts, for the window and for reports.

`description` says what a chart shows. `pins` makes such descriptions from a dashboard, and `layout` draws one as a
`Picture`, which is written as SVG or painted in the window.
"""
