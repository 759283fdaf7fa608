"""Resources and materials, and the requests for them."""
