"""A general agent framework. It knows nothing of Windows or health."""
