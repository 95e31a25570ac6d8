// A strict reader for the part of TOML that a config file needs: comments, tables and arrays of
// them, dotted and quoted keys, decimal numbers, booleans, dates, strings and arrays of strings.
// Anything else is an error.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/vec.h"

typedef enum {
    TOML_TABLE,
    TOML_STRING,
    TOML_INTEGER,
    TOML_FLOAT,
    TOML_BOOLEAN,
    TOML_DATE,
    TOML_STRINGS,
} TomlKind;

// Good only during the call that receives it.
typedef struct {
    const char *key; // in full, with dots between its parts; a part that holds a dot is in quotes
    TomlKind kind;
    const char *string; // for a number or a date, its digits
    double number;      // for a boolean, 1 or 0
    Strings strings;
    size_t item; // from 1, if it is or is in a table with a [[header]]; else 0
    size_t line;
} TomlEntry;

typedef bool TomlVisitor(void *context, const TomlEntry *entry, Error *error);

// Visits each table header and each value. Errors, the visitor's too, read "line N: cause".
bool toml_read(const char *text, size_t length, TomlVisitor *visit, void *context, Error *error);
static inline bool toml_is_number(const TomlEntry *entry) {
    return entry->kind == TOML_INTEGER || entry->kind == TOML_FLOAT;
}

// Takes a number, or a percentage in a string such as "5%".
bool toml_fraction(const TomlEntry *entry, double *value);
// Whether it is a day of the calendar, written as 2027-01-31.
bool toml_is_date(const char *text);

// Adds the text as a string, in quotes.
void toml_write_string(const char *text, Buf *out);
// A float that reads back as the same number.
Label toml_float(double value);
