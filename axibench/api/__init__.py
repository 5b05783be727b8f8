"""One function a command: read, analyse, return a Report."""
