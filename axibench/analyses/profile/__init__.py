"""Where do the tokens go, and what should I cut?"""
