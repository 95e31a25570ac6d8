// A strict reader for the part of TOML that a config file needs: comments, tables, dotted and
// quoted keys, decimal numbers, booleans and strings. Anything else is an error.
#pragma once

#include "core/base/error.h"

typedef enum { TOML_TABLE, TOML_STRING, TOML_INTEGER, TOML_FLOAT, TOML_BOOLEAN } TomlKind;

// Good only during the call that receives it.
typedef struct {
    const char *key; // in full, with dots between its parts; a part that holds a dot is in quotes
    TomlKind kind;
    const char *string; // for a number, its digits
    double number;      // for a boolean, 1 or 0
} TomlEntry;

typedef bool TomlVisitor(void *context, const TomlEntry *entry, Error *error);

// Visits each table header and each value. Errors, the visitor's too, read "line N: cause".
bool toml_read(const char *text, size_t length, TomlVisitor *visit, void *context, Error *error);
