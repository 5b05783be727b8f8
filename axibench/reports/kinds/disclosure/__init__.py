"""The findings of `disclosure`, in tables and words."""
