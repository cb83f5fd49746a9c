"""One module a feature, each with `rows(settings)`."""
