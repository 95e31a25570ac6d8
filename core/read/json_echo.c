#include "core/read/json_echo.h"

#include <stdbool.h>
#include <string.h>

enum { EXACT_DIGITS = 15 };

static bool is_separator(char c) {
    return (unsigned char)c <= ' ' || c == ',' || c == ':' || c == '[' || c == ']' || c == '{' ||
           c == '}';
}

size_t json_token_length(const char *at, const char *end) {
    const char *next = at + 1;
    if (*at == '"') {
        while (next < end && *next != '"')
            next += *next == '\\' && next + 1 < end ? 2 : 1;
        next += next < end;
    } else if (!is_separator(*at)) {
        while (next < end && !is_separator(*next) && *next != '"')
            next++;
    }
    return (size_t)(next - at);
}

// Steps over the next key or scalar, and returns where it starts.
static size_t take_token(const JsonEcho *echo, size_t *at) {
    while (is_separator(echo->text[*at]))
        ++*at;
    size_t start = *at;
    *at += json_token_length(echo->text + start, echo->text + echo->length);
    return start;
}

// The tree's keys and scalars come in the order of the text's.
static void find_slots(JsonEcho *echo, cJSON *parent, size_t *at) {
    for (cJSON *node = parent->child; node; node = node->next) {
        if (node->string)
            take_token(echo, at);
        if (node->type & (cJSON_Array | cJSON_Object)) {
            find_slots(echo, node, at);
            continue;
        }
        size_t start = take_token(echo, at);
        if (node->type & (cJSON_String | cJSON_Number))
            vec_push(&echo->slots,
                     (JsonSlot){start, *at, node, node->valuestring, node->valuedouble});
    }
}

void json_echo_learn(JsonEcho *echo, cJSON *tree, const char *text, size_t length) {
    echo->tree = cJSON_IsObject(tree) ? tree : NULL;
    echo->text = text;
    echo->length = length;
    echo->slots.count = 0;
    size_t at = 0;
    if (echo->tree)
        find_slots(echo, tree, &at);
}

// How many bytes at `at` repeat the remembered text from `from` on.
static size_t repeated_length(const JsonEcho *echo, size_t from, const char *at, const char *end) {
    enum { BLOCK = 64, WORD = 8 };
    const char *text = echo->text + from;
    size_t most =
               echo->length - from < (size_t)(end - at) ? echo->length - from : (size_t)(end - at),
           same = 0;
    while (same + BLOCK <= most && memcmp(at + same, text + same, BLOCK) == 0)
        same += BLOCK;
    while (same + WORD <= most && memcmp(at + same, text + same, WORD) == 0)
        same += WORD;
    while (same < most && at[same] == text[same])
        same++;
    return same;
}

// Reads a new value into the slot's node, and returns its length; 0 if it is not a plain one.
static size_t patch(JsonEcho *echo, const JsonSlot *slot, const char *at) {
    if (!slot->string) {
        size_t digits = strspn(at, "0123456789");
        cJSON_SetNumberHelper(slot->node, (double)strtoll(at, NULL, 10));
        return digits <= EXACT_DIGITS ? digits : 0;
    }
    size_t length = *at == '"' ? strcspn(at + 1, "\"\\") : 0;
    if (*at != '"' || at[length + 1] != '"')
        return 0;
    slot->node->valuestring = arena_copy(&echo->strings, at + 1, length + 1, 1);
    slot->node->valuestring[length] = '\0';
    return length + 2;
}

static void restore(const JsonSlot *slot) {
    if (slot->string)
        slot->node->valuestring = slot->string;
    else
        cJSON_SetNumberHelper(slot->node, slot->number);
}

const cJSON *json_echo_repeat(JsonEcho *echo, const char **at, const char *end) {
    if (!echo->tree)
        return NULL;
    arena_reset(&echo->strings);
    const char *next = *at;
    size_t done = 0, differs_at = repeated_length(echo, 0, next, end);
    for (size_t i = 0; i < echo->slots.count; i++) {
        const JsonSlot *slot = &echo->slots.items[i];
        // One byte more, or 1 would pass for the start of 12.
        if (differs_at > slot->end) {
            restore(slot);
            continue;
        }
        size_t length =
            differs_at >= slot->start ? patch(echo, slot, next + (slot->start - done)) : 0;
        if (!length)
            return NULL;
        next += slot->start - done + length;
        done = slot->end;
        differs_at = done + repeated_length(echo, done, next, end);
    }
    if (differs_at < echo->length)
        return NULL;
    *at = next + (echo->length - done);
    return echo->tree;
}

void json_echo_release(JsonEcho *echo) {
    vec_release(&echo->slots);
    arena_release(&echo->strings);
}
