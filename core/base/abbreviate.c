#include "core/base/abbreviate.h"

#include "core/base/text.h"
#include "core/base/vec.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 12, MOST_RIVALS = 16 };

// A word, with the punctuation that follows it.
typedef struct {
    size_t start, end;
    int width;
    int in_prefixes, in_suffixes; // how many other names share it, and all before or after it
    unsigned tells_from;          // a bit for each rival that it tells the name from
    bool is_dropped;
} Word;

typedef VEC(Word) Words;

// Another name, and the lengths of the prefix and the suffix that it has in common with this one.
// The rivals are those that have the most in common.
typedef struct {
    const char *name;
    size_t head, tail;
} Other;

// At the end of punctuation, at a capital in camelCase, and at the first of some digits.
static bool starts_word(const char *at) {
    unsigned char before = (unsigned char)at[-1], own = (unsigned char)*at;
    return isalnum(own) && (!isalnum(before) || (islower(before) && isupper(own)) ||
                            (islower(before) && isdigit(own)));
}

static Words split_words(const char *name) {
    Words words = {0};
    for (const char *at = name; *at;) {
        Word word = {.start = (size_t)(at - name)};
        do
            word.width += char_width(utf8_next(&at));
        while (*at && word.width < LONGEST_WORD && !starts_word(at));
        word.end = (size_t)(at - name);
        vec_push(&words, word);
    }
    return words;
}

static Other compare(const char *name, size_t length, const char *other) {
    size_t head = 0, tail = 0, other_length = strlen(other);
    while (name[head] && name[head] == other[head])
        head++;
    while (head + tail < length && head + tail < other_length &&
           name[length - 1 - tail] == other[other_length - 1 - tail])
        tail++;
    return (Other){other, head, tail};
}

static int by_likeness(const void *a, const void *b) {
    const Other *left = a, *right = b;
    size_t x = left->head + left->tail, y = right->head + right->tail;
    return x != y ? (x < y) - (x > y) : strcmp(left->name, right->name);
}

// A word tells the names apart if it lies where they differ, and the other lacks it. If there is no
// such word, the first that differs does. `bit` is 0 for a name that is no rival.
static void mark_words(Words *words, const char *name, const Other *other, unsigned bit) {
    Word *first = words->items, *last = vec_last(words);
    size_t suffix_start = last->end - other->tail;
    for (; first < last && first->end <= other->head; first++)
        first->in_prefixes++;
    for (; last > first && last->start >= suffix_start; last--)
        last->in_suffixes++;
    bool is_told = false;
    for (Word *word = first; bit && word <= last; word++) {
        bool is_lacking =
            !memmem(other->name, strlen(other->name), name + word->start, word->end - word->start);
        word->tells_from |= is_lacking ? bit : 0;
        is_told |= is_lacking;
    }
    first->tells_from |= is_told ? 0 : bit;
}

// A shared prefix goes from its start, and all else from the end, which leaves few gaps.
static int by_dispensability(const void *a, const void *b) {
    const Word *left = *(Word *const *)a, *right = *(Word *const *)b;
    int lead = left->in_prefixes + left->in_suffixes - right->in_prefixes - right->in_suffixes;
    bool is_prefix = left->in_prefixes > left->in_suffixes;
    if (lead)
        return -lead;
    if (is_prefix != (right->in_prefixes > right->in_suffixes))
        return is_prefix ? -1 : 1;
    return (left->start < right->start) == is_prefix ? -1 : 1;
}

static unsigned rivals_told(const Words *words) {
    unsigned told = 0;
    for (size_t i = 0; i < words->count; i++)
        told |= words->items[i].is_dropped ? 0 : words->items[i].tells_from;
    return told;
}

static bool starts_gap(const Words *words, size_t index) {
    return words->items[index].is_dropped && (!index || !words->items[index - 1].is_dropped);
}

// The columns saved by a word that has just been dropped. It opens, widens or joins gaps.
static int saving(const Words *words, const Word *word) {
    bool has_gap_before = word > words->items && word[-1].is_dropped;
    bool has_gap_after = word < vec_last(words) && word[1].is_dropped;
    return word->width - 1 + has_gap_before + has_gap_after;
}

static void drop_words(Words *words, int excess) {
    unsigned rivals = rivals_told(words);
    VEC(Word *) order = {0};
    for (size_t i = 0; i < words->count; i++)
        vec_push(&order, &words->items[i]);
    vec_sort(&order, by_dispensability);
    for (size_t i = 0; i < order.count && excess > 0; i++) {
        Word *word = order.items[i];
        word->is_dropped = true;
        word->is_dropped = rivals_told(words) == rivals;
        excess -= word->is_dropped ? saving(words, word) : 0;
    }
    vec_release(&order);
}

// The punctuation before a gap adds nothing to the ellipsis.
static void join_words(const Words *words, const char *name, Buf *out) {
    for (size_t i = 0; i < words->count; i++) {
        const Word *word = &words->items[i];
        while (starts_gap(words, i) && out->length && strchr(" ,:_", out->data[out->length - 1]))
            buf_truncate(out, out->length - 1);
        if (starts_gap(words, i))
            buf_add(out, "…");
        else if (!word->is_dropped)
            buf_add_bytes(out, name + word->start, word->end - word->start);
    }
}

void abbreviate(Buf *out, const char *name, const char *const *others, size_t other_count,
                int width) {
    int excess = text_width(name) - width;
    if (excess <= 0 || !*name) {
        buf_add(out, name);
        return;
    }
    size_t length = strlen(name);
    Words words = split_words(name);
    VEC(Other) alike = {0};
    for (size_t i = 0; i < other_count; i++)
        if (others[i] && !text_equal(others[i], name))
            vec_push(&alike, compare(name, length, others[i]));
    vec_sort(&alike, by_likeness);
    for (size_t i = 0; i < alike.count; i++)
        mark_words(&words, name, &alike.items[i], i < MOST_RIVALS ? 1U << i : 0);
    if (alike.count)
        drop_words(&words, excess);
    Buf kept = {0};
    join_words(&words, name, &kept);
    text_shorten(out, buf_text(&kept), width);
    buf_release(&kept);
    vec_release(&alike);
    vec_release(&words);
}

void abbreviate_near(Buf *out, const char *name, NameList list, size_t index, int width) {
    enum { MOST_COMPARED = 200 };
    const char *others[MOST_COMPARED];
    size_t count = 0, first = 0;
    if (list.count > MOST_COMPARED && index > MOST_COMPARED / 2)
        first = index - MOST_COMPARED / 2;
    if (text_width(name) > width)
        for (size_t i = first; i < list.count && count < MOST_COMPARED; i++)
            others[count++] = list.name_at(list.items, i);
    abbreviate(out, name, others, count, width);
}

void abbreviate_in_list(Buf *out, NameList list, size_t index, int width) {
    abbreviate_near(out, list.name_at(list.items, index), list, index, width);
}
