"""Sets a model beside an event log.

`comparison` runs the model and takes the same `measures` of its runs as of the log. That gives a `Validation`, which
`wording` and `content` turn into sentences and a report.
"""
