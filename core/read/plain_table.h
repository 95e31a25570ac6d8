// The reader of plain tables: CSV from any harness, in which the user names the columns that hold
// measurements. The other columns are axes, and rows with the same axis values are samples of one
// state. It borrows all its arguments.
#pragma once

#include "core/model/direction.h"
#include "core/model/renames.h"
#include "core/read/reader.h"

enum { VALUE_COLUMN_LIMIT = 64 };

// The axis whose values are the named columns, if those are variants of one measurement.
#define VARIANT_AXIS "Variant"

// What --value asks for. All zeros is nothing, and then no table is read. It borrows its strings.
typedef struct {
    const char **names; // each a heading, with or without its unit in brackets
    size_t count;
    const char *metric;    // if this is one of the names, they are metrics whatever their units
    Renames renames;       // rows that differ only in an axis that these drop are samples too
    Directions directions; // columns that these give opposite directions are not variants
} ValueColumns;

// Takes only the text, the error and the cancellation from the cursor. Sets the error on any
// outcome but READ_DONE.
ReadOutcome plain_table_read(Json *json, const ValueColumns *values, Builder *builder);

// If the text starts as a table with numbers in it, adds a list of its columns, and the options
// that would name the likeliest measurements, as " --value A --value B". The text may be cut off.
bool plain_table_describe(const char *text, Buf *columns, Buf *options);
