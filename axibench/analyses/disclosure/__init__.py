"""What does it cost an agent to find out how to use this tool, and which way of showing the commands is cheapest?"""
