"""Running a model under watch: steps both ways, breakpoints, and what there is to see. Nothing here needs Qt."""
