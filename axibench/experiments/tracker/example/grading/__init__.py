"""What the agent must not see: the board that each run starts with, and how it should end."""
