"""Tokens, parses and trees."""
