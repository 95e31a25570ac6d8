#!/usr/bin/env python3
"""Stands in for NVBench's nvbench_compare.py, for jobs that run it with python3."""

import os
import shutil
import sys
from pathlib import Path


def main() -> str:
    """Becomes the nvtui installed with this file, else the one on PATH; or returns why not."""
    installed = Path(__file__).resolve().parent / "../../bin/nvtui"
    program = shutil.which(str(installed)) or shutil.which("nvtui")
    if program:
        os.execv(program, ["nvtui", "--compat", "noise", *sys.argv[1:]])
    return f"{Path(__file__).name}: nvtui is neither at {installed} nor on PATH"


if __name__ == "__main__":
    sys.exit(main())
