// Explains the verdict of an inspected row: in words, as a list of checks, and in the preview under
// the table. Everything is borrowed for the call.
#pragma once

#include "ui/explorer.h"

// Which paragraphs follow the verdict and its caveats.
typedef enum {
    DETAIL_PREVIEW, // advice
    DETAIL_SHAPE,   // symptoms in the shape of the samples
    DETAIL_USUAL,   // both, and the rerun command if it fits
    DETAIL_ALL,     // also the states' text fields
} Detail;

// Writes the verdict in words, and cuts the lines that it used off the area.
void put_verdict(Area *area, const Inspection *inspection, Detail detail, int most_lines);
// Every rule's verdict and reason code, beside the chosen rule's checks and their thresholds.
void rules_page_draw(const Inspection *inspection, Area area);
// The current row's two distributions and its verdict. The selection must not be empty.
void preview_draw(Explorer *explorer, Area area);
