"""Markdown as GitHub's own parser reads it."""

import html
import re
import shutil
import subprocess

import pytest


def render(markdown):
    if not shutil.which("cmark-gfm"):
        pytest.skip("cmark-gfm is not installed")
    command = "cmark-gfm --unsafe -e table -e strikethrough -e autolink".split()
    return subprocess.run(
        command, input=markdown, check=True, capture_output=True, encoding="utf-8"
    ).stdout


def text_of(markup):
    return html.unescape(re.sub("</?code>", "", markup))


def tables(page):
    """Each table as rows of cell texts, the header first."""
    return [
        [
            [text_of(cell) for cell in re.findall(r"<t[dh][^>]*>(.*)</t[dh]>", row)]
            for row in table.split("<tr>")[1:]
        ]
        for table in re.findall(r"<table>.*?</table>", page, re.S)
    ]
