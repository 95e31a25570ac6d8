// What the command line says about reading plain tables.
#pragma once

#include "core/base/text.h"
#include "core/model/direction.h"
#include "core/model/renames.h"

enum { NAMED_COLUMN_LIMIT = 64 };

// The axis whose values are the columns of --value, if those are variants of one measurement.
#define VARIANT_AXIS "Variant"

typedef struct {
    const char **items;
    size_t count;
} Names;

static inline bool names_include(const Names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (text_equal(names->items[i], name))
            return true;
    return false;
}

// All zeros is nothing, and then only a known layout is read. It borrows its strings.
typedef struct {
    Names values, keys;    // each a heading, with or without its unit in brackets
    const char *metric;    // if this is one of the values, they are metrics whatever their units
    const char *versus;    // an axis that is a key whatever it holds; or NULL
    Renames renames;       // rows that differ only in an axis that these drop are samples too
    Directions directions; // columns that these give opposite directions are not variants
} TableRequest;
