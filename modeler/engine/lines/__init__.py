"""The one kind of waiting line that serves activities, zones, resources and materials."""
