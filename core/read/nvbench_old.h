// NVBench's layouts from before JSON 1.0.0, in today's terms. Their collections may be objects
// keyed by name, and their summaries have names where today's have tags.
#pragma once

#include "core/read/json.h"

// The first entry of a list or of an object; NULL for anything else.
const cJSON *first_entry(const cJSON *collection);
// Its "name", or else the key that it stands under; or NULL.
const char *entry_name(const cJSON *entry);

// Today's tag for an old summary's name, or the name itself. Static, or the argument.
const char *old_summary_tag(const char *name);
// The fields of an old summary, and its hint if it has one among them.
const cJSON *old_summary_fields(const cJSON *summary, const char **hint);
// Whether a field only describes its summary.
bool old_field_is_label(const char *name);

// The first builds wrote percentages as such, and later ones as fractions. No file says which,
// but the noise target in each state is 0.5 by default in the one, and 0.005 in the other.
bool old_state_is_in_percent(const cJSON *state);
