// Consecutive states of a benchmark repeat about 95% of their bytes. This remembers a value that
// cJSON parsed, and when the next one differs only in plain strings and whole numbers, patches
// those into the same tree. Anything else is left to cJSON, so the tree is always what cJSON would
// have built; a property test holds it to that.
#pragma once

#include "core/base/arena.h"
#include "core/base/vec.h"

#include <cjson/cJSON.h>

// A string or a number of the remembered value.
typedef struct {
    size_t start, end; // in its text
    cJSON *node;
    char *string;
    double number;
} JsonSlot;

// All zeros remembers nothing. It borrows the text and the tree.
typedef struct {
    const char *text;
    size_t length;
    cJSON *tree;
    VEC(JsonSlot) slots;
    Arena strings;
} JsonEcho;

// `tree` is what cJSON made of exactly this text. Only an object is remembered.
void json_echo_learn(JsonEcho *echo, cJSON *tree, const char *text, size_t length);
// The tree for the value at *at, which is then moved past it; or NULL. `end` must point at a NUL.
const cJSON *json_echo_repeat(JsonEcho *echo, const char **at, const char *end);
void json_echo_release(JsonEcho *echo);

// The length of the string, word or single character that starts here.
size_t json_token_length(const char *at, const char *end);
