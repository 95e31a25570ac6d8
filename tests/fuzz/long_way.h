// Holds the readers' short cuts to what cJSON gives, and aborts on a difference.
#pragma once

#include "core/read/reader.h"

// Reads the text again with every object laid out differently, so that cJSON parses each in full.
// `result` is what the reader made of it as it stands.
void require_same_the_long_way(Reader *reader, const char *text, size_t length,
                               const Result *result);
