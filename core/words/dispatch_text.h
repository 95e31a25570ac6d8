// A dispatch rule in words, and as code. The functions append to the caller's buffer.
#pragma once

#include "core/view/selection.h"

#define DISPATCH_HEADING "Dispatch rules"

// "if Cols <= 256 and T=F32"; for the last branch "otherwise", or "always" if it is the only one.
void branch_describe(const Dispatch *dispatch, size_t index, Buf *out);
// "b if Cols <= 256; else a". Each title takes at most `width` columns.
void dispatch_describe(const Selection *selection, const Dispatch *dispatch, int width, Buf *out);
// What it gains and loses, in a clause: "gains 12.3% over a alone; loses 0.4% against ...".
void dispatch_describe_worth(const Selection *selection, const Dispatch *dispatch, int width,
                             Buf *out);
// A chain of if statements in C++, each of which returns a variant's title.
void dispatch_write_code(const Selection *selection, const Dispatch *dispatch, Buf *out);
