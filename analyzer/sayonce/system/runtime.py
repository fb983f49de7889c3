"""Settings of the interpreter that suit a process of this program."""

import gc
import os


def tune_process() -> None:
    # A run makes many small values and hardly any cycles, so the default pace of collection is wasted work.
    gc.set_threshold(500_000, 20, 20)
    # The matrices here are tiny, and numpy's threads would spin on every core while they wait for more.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
