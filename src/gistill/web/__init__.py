"""The HTTP server: a JSON API and a page. It needs the serve extra."""

MAX_REQUEST_MEGABYTES = 20  # room for the longest document in JSON escapes
MAX_WAITING = 128
