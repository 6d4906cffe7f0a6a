"""The review server: a JSON API over a catalog, and the page that uses it."""
