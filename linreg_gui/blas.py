"""How many threads the linear algebra library may use."""

import os


def use_one_thread() -> None:
    """Limit OpenBLAS to one thread. Call this before numpy is imported.

    Our products are of small blocks, which the library's own threads hardly speed up. They wait
    for each other by spinning, so with any other work on the machine a fit took eight times longer.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
