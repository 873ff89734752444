"""One module a format, each with a function from a path to a `Document`. They are imported on first use."""
