"""Projects, models and drafts on disk."""
