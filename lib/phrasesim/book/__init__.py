"""Runs the chapters and builds the site."""
