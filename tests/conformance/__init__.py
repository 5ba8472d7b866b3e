"""Holds `mcplint can` and the gate to the real clients. docs/clients.md has the method."""
