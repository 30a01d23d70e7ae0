"""A visual memory for robots."""

import os
from pkgutil import extend_path

# The generated `msg` and `srv` modules live in the built workspace, not beside this file.
__path__ = extend_path(__path__, __name__)

# By default, torch's idle threads spin for milliseconds. Beside any other busy process, as on every
# robot, that makes a question up to a hundred times slower. It is read when torch is imported.
os.environ.setdefault("GOMP_SPINCOUNT", "1500")
# torch and oneDNN each keep a kernel for every length of prompt met, up to 600 MB of them, though
# building one again takes well under a millisecond.
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
