// The words of a name such as "avg_time_ms" or "TotalDurationNs". Nothing here keeps a pointer.
#pragma once

#include "core/base/number.h"

// Cuts the next word off a name in snake_case or camelCase, in lower case. Digits are passed over,
// a slash is the word "per", and "NaN" is one word. Empty at the end.
Label name_next_word(const char **name);
// The list has a space before and after each word. A plural counts as its singular.
bool word_is_in(const char *list, const char *word);
// Whether any word of the name is in such a list.
bool name_has_word(const char *name, const char *list);
// Whether all of them are.
bool name_has_only_words(const char *name, const char *list);
// Whether its last word is.
bool name_ends_with_word(const char *name, const char *list);
// Whether the whole text is, in any letter case, and with a space or a hyphen for an underscore.
bool text_is_one_of(const char *text, const char *list);
