"""The facts about cases that routes and times depend on."""
