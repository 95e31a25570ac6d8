"""A scripted stand-in for ncu. A report is a magic number and then its own CSV export.

Profiling runs the target with $REPORT set to where the report belongs, so each test's target, a
shell script, acts the part: it writes a report, fails or hangs."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

import pytest

MAGIC = b"NVR\0"

# Like the real one, it does not exec, and deletes the old report before it starts.
SCRIPT = r"""#!/bin/sh
printf '%s\n' "$@" '' >> "$0.calls"
if [ "$3" = --import ]; then
    [ "$LC_ALL" = C ] || exit 9
    if grep -aq DAMAGED "$4"; then
        echo "==ERROR== Failed to load report file '$4'."
        exit 1
    fi
    tail -c +5 "$4"
    exit
fi
SUFFIX=${SUFFIX-.ncu-rep}
while :; do
    case $1 in
    --export) REPORT=$(printf %s "$2" | sed 's/%%/@@/g; s/%./MACRO/g; s/@@/%/g')$SUFFIX; shift ;;
    --profile-from-start=off) export PROFILER=off ;;
    --target-processes | --metrics | --set) shift ;;
    -*) ;;
    *) break ;;
    esac
    shift
done
rm -f "$REPORT"
REPORT=$REPORT "$@" || exit
[ -e "$REPORT" ] || echo '==WARNING== No kernels were profiled.'
"""

REAL_NCU = os.environ.get("NVTUI_NCU") or shutil.which("ncu")
needs_ncu = pytest.mark.skipif(not REAL_NCU, reason="ncu is not on PATH, nor named by NVTUI_NCU")


def write_program(path: str | Path, text: str) -> Path:
    program = Path(path).absolute()
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(text, "utf-8")
    program.chmod(0o755)
    return program


def install(folder: str = "tools") -> Path:
    return write_program(Path(folder) / "ncu", SCRIPT)


def calls(ncu: Path) -> list[list[str]]:
    record = Path(f"{ncu}.calls")
    text = record.read_text("utf-8") if record.exists() else ""
    return [call.split("\n") for call in text.split("\n\n") if call]


def write_report(path: str | Path, export: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(MAGIC + export.encode())
