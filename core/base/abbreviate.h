// Shortens a name so that it can still be told apart from the names shown with it.
#pragma once

#include "core/base/buf.h"

// Adds the name in at most `width` columns. It loses whole words, first those that most of the
// others share, with an ellipsis for each gap: "…tuple<float…". The others may include the name
// itself, and NULLs. With no other name to go by, it loses its middle.
void abbreviate(Buf *out, const char *name, const char *const *others, size_t other_count,
                int width);

// A list of names, which may be long. It borrows `items`.
typedef struct {
    const void *items;
    size_t count;
    const char *(*name_at)(const void *items, size_t index);
} NameList;

// Abbreviates one name of a list. In a long list it goes by the nearest names only, which are the
// most likely to be alike, and to be shown with it.
void abbreviate_in_list(Buf *out, NameList list, size_t index, int width);
// The same for a name that the list may lack. `index` is at most the list's count.
void abbreviate_near(Buf *out, const char *name, NameList list, size_t index, int width);
