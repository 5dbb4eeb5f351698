"""Assemble the static site: the page, a model, and a Python runtime trimmed for them."""
