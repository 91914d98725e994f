"""What a short run can do without."""

import sys
from importlib import import_module, util

_UNUSED_PARTS_OF_NUMPY = ("f2py", "testing")


def defer_unused_parts_of_numpy() -> None:
    """`scipy.linalg` does `from numpy import *`. Half of its time then goes to these parts, and to pytest with them."""
    numpy = import_module("numpy")
    for part in _UNUSED_PARTS_OF_NUMPY:
        if (name := f"numpy.{part}") not in sys.modules:
            spec = util.find_spec(name)
            assert spec and spec.loader
            spec.loader = util.LazyLoader(spec.loader)
            sys.modules[name] = vars(numpy)[part] = util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
