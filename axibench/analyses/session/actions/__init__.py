"""Replays changes to how a context is kept on the requests that were made, and ranks them with all other actions."""
