"""The check of the folders' order can fail."""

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
