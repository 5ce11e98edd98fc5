"""Settings, addresses, the ASGI application and the console script."""
