"""The Learn tab. It is imported only when it is first opened."""
