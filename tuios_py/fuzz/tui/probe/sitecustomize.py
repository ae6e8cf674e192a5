"""Start recording lines, then make way for the `sitecustomize` that this one hides.

Even Python 2 can read this file.
"""

import sys

_CAN_RECORD = sys.version_info >= (3, 8)
try:
    if _CAN_RECORD:
        __import__("tuitest_probe").install()
finally:
    # The hidden one may be what confines the program, so it runs whatever became of the probe.
    _folder = __file__.rpartition("/")[0]
    sys.path[:] = [entry for entry in sys.path if entry != _folder]
    # Python 2 would clear the globals of a module that nothing refers to.
    _ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    finally:
        sys.modules.setdefault("sitecustomize", _ours)
