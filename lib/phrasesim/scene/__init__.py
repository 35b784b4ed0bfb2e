"""The scene model: reading scenes, aligning them, and the costs of edits."""
