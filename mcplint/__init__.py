"""A linter, renderer and runner for MCP server settings."""

import os

__version__ = "0.3.0"

# In a clone, rules/ and templates/ lie beside this package. A wheel has them inside.
if not os.path.isdir(os.path.join(__path__[0], "rules")):
    __path__.append(os.path.dirname(__path__[0]))
