#include "core/view/value_order.h"

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/match/rules.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    const char *text;
    size_t index;
    long double number; // NAN unless the whole text is one
    size_t pattern;     // 0 for a number; else the same for texts that differ only in their numbers
} Entry;

// Numbers the patterns from 1, in the order in which they first appear.
static size_t pattern_of(const char *text, Map *known) {
    Buf pattern = {0};
    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            buf_add_char(&pattern, *text);
        else if (!isdigit((unsigned char)text[1]))
            buf_add_char(&pattern, '0');
    size_t *number = map_object(known, buf_text(&pattern), sizeof *number);
    *number = *number ? *number : known->count;
    buf_release(&pattern);
    return *number;
}

static int by_value(const void *a, const void *b) {
    const Entry *left = a, *right = b;
    if (left->pattern != right->pattern)
        return left->pattern < right->pattern ? -1 : 1;
    int order = !left->pattern ? (left->number > right->number) - (left->number < right->number)
                : left->text   ? text_compare_naturally(left->text, right->text, NULL)
                               : 0;
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

size_t *value_ranks(const char *const *texts, size_t count) {
    VEC(Entry) entries = {0};
    Map known = {0};
    size_t *ranks = mem_zeroed(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        Entry entry = {texts[i], i, texts[i] ? axis_number(texts[i]) : NAN, 0};
        if (isnan(entry.number))
            entry.pattern = texts[i] ? pattern_of(texts[i], &known) : SIZE_MAX;
        vec_push(&entries, entry);
    }
    vec_sort(&entries, by_value);
    for (size_t rank = 0; rank < count; rank++)
        ranks[entries.items[rank].index] = rank;
    map_release(&known);
    vec_release(&entries);
    return ranks;
}
