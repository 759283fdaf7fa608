"""The one kind of queue that serves activities, zones, resources and materials."""
