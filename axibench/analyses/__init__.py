"""Records -> Result. Nothing here prints, opens a file or starts a process."""
