// Explains the verdict of an inspected row: in words, as a list of checks, and in the preview under
// the table. Everything is borrowed for the call.
#pragma once

#include "ui/explorer.h"

enum { EVIDENCE_WIDTH = 36 };

// Which paragraphs follow the verdict and its caveats.
typedef enum {
    DETAIL_PREVIEW, // advice
    DETAIL_SHAPE,   // symptoms in the shape of the samples
    DETAIL_USUAL,   // both, and the rerun command if it fits
    DETAIL_ALL,     // also each rule's verdict and the states' text fields
} Detail;

// Writes the verdict in words, and cuts the lines that it used off the area.
void put_verdict(Area *area, const Inspection *inspection, Detail detail, int most_lines);
// Writes each rule's status at the right of the line, if they all fit.
void put_rules(Area *line, const Inspection *inspection);
// Lists the rule's checks, each with its measured value and its threshold.
void evidence_draw(const Inspection *inspection, Area area);
// The current row's two distributions and its verdict. The selection must not be empty.
void preview_draw(Explorer *explorer, Area area);
