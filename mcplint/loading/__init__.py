"""Finds the files that give an agent its tools, and has each read by its format."""
