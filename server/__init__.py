"""The websocket and HTTP API, the scheduler and the store."""
