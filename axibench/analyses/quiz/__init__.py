"""The cost of a quiz before it runs, and its scores after."""
