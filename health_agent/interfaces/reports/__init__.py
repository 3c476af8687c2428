"""A diagnosis written down: text, Markdown, JSON and HTML."""
