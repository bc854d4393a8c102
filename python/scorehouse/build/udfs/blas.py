"""Keeps numpy's linear algebra on one thread, in whichever process runs a fit.

The engine has the cores already, and BLAS threads that spin while they wait for one can make a fit
ten times slower. Environment variables would do only if they were set before numpy is imported.
"""

from __future__ import annotations

import ctypes

from numpy.linalg import _umath_linalg

_SETTERS = (
    "scipy_openblas_set_num_threads64_",  # in numpy's own wheels
    "scipy_openblas_set_num_threads",
    "openblas_set_num_threads64_",
    "openblas_set_num_threads",
    "MKL_Set_Num_Threads",
    "bli_thread_set_num_threads",
    "flexiblas_set_num_threads",
)


def use_one_thread() -> None:
    linked = ctypes.CDLL(_umath_linalg.__file__)  # finds the names of the libraries that it uses
    for name in _SETTERS:
        if hasattr(linked, name):
            getattr(linked, name)(1)
