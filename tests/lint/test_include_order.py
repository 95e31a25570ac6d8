"""The checks of the folders' order and of cycles can fail."""

from pathlib import Path

import pytest
from include_order import violations


@pytest.mark.parametrize(
    "includes, complaints",
    [
        ({"ui/screens": "core/view", "core/read": "core/kernels"}, []),
        ({"core/view": "ui"}, ["core/view may not include ui"]),
        ({"core/read": "core/kernels", "core/kernels": "core/read"}, ["part of a cycle"] * 2),
        ({"core/new": "core/base"}, ["core/new has no place"]),
    ],
)
def test_includes(includes, complaints):
    for folder, included in includes.items():
        Path(folder).mkdir(parents=True)
        Path(folder, "x.c").write_text(f'#include <stdio.h>\n#include "{included}/x.h"\n')
    found = list(violations(Path.cwd()))
    assert len(found) == len(complaints)
    assert all(complaint in line for complaint, line in zip(complaints, found))


@pytest.mark.parametrize(
    "includes, blamed",
    [
        ({"ui/a.c": "ui/a.h ui/b.h", "ui/b.c": "ui/b.h", "ui/c.c": "ui/a.h ui/b.h"}, ""),
        ({"ui/a.c": "ui/b.h", "ui/b.c": "ui/c.h", "ui/c.h": "ui/a.h"}, "ui/a.c ui/b.c ui/c.h"),
        ({"ui/a.h": "ui/x/a.h", "ui/x/a.c": "ui/a.h"}, "ui/a.h ui/x/a.c"),
        (
            {"src/a.c": "src/b.h", "src/b.h": "src/a.h", "ui/a.c": "ui/b.h", "ui/b.h": "ui/a.h"},
            "src/a.c src/b.h ui/a.c ui/b.h",
        ),
    ],
    ids=["none", "three modules", "through a subfolder", "two cycles"],
)
def test_cycles_of_modules(includes, blamed):
    for name, headers in includes.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(f'#include "{each}"\n' for each in headers.split()))
    found = list(violations(Path.cwd()))
    assert sorted(line.split(":")[0] for line in found) == blamed.split()
    assert all("part of a cycle" in line for line in found)
