"""What each analysis finds: named rows and decisions, with no sentence and no layout."""
