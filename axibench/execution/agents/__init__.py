"""The agents that a trial can run. Each is a function of the shape that `interface.Act` gives."""
