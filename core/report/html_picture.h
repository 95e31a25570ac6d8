// Chooses and draws the chart for a BLOCK_PICTURE.
#pragma once

#include "core/report/document.h"

// Appends a <figure>, or nothing if no chart suits the block. Fails if cairo cannot be had.
bool html_picture(const Selection *selection, const Block *block, Buf *out, Error *error);
