"""Divides a text among fields and kinds of syntax: `dissection`, and what the formats' scanners share."""
