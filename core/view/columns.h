// The figures that a table shows between a row's axis values and its status. Static data.
#pragma once

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/compare/row.h"

typedef struct {
    const char *header;
    const char *short_header; // for a screen
    Side side;
    Label (*format)(const Verdict *verdict, Side side);
    int width; // of a usual cell, so that a screen need not shift as it scrolls
    int need;  // 0 never gives way on a narrow screen; the highest goes first
    bool is_text;
} Column;

enum { DISPLAY_COLUMN_LIMIT = 6 };

typedef struct {
    const char *name;
    size_t count;
    Column columns[DISPLAY_COLUMN_LIMIT];
} Display;

const Display *display_default(void);

Label column_cell(const Column *column, const Row *row);
