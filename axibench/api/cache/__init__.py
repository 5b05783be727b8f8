"""What `session` remembers between runs. Nothing here may change a result, and no fault in it may stop a run."""
