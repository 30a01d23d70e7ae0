"""A visual memory for robots."""

from pkgutil import extend_path

# The generated `msg` and `srv` modules live in the built workspace, not beside this file.
__path__ = extend_path(__path__, __name__)
