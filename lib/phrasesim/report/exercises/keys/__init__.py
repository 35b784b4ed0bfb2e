"""The keys to the exercises, a file a chapter. A key that was released keeps its answer."""
