// Walks the outer levels of a JSON text and hands the values inside to cJSON one at a time, so
// that a file of any size costs the memory of its largest value. It borrows the text.
//
// After a failure every call returns false or NULL, so a walk needs one check, at its end.
#pragma once

#include "core/base/arena.h"
#include "core/base/number.h"
#include "core/base/vec.h"
#include "core/base/wake_pipe.h"
#include "core/read/stream.h"

#include <cjson/cJSON.h>

enum { NESTING_LIMIT = 64 };
#define CANCELLED_MESSAGE "reading was cancelled"

// A string or a number of the cached value, with what it held when cJSON parsed it.
typedef struct {
    size_t start, end; // in the cached text
    cJSON *node;
    char *string;
    double number;
} JsonSlot;

// The parse cache. Consecutive states of a benchmark repeat about 95% of their bytes. The cache
// keeps the last object that cJSON parsed, and if the next one differs only in integers and in
// strings without escapes, writes those into the same tree. Anything else is left to cJSON, so the
// tree is always what cJSON would have built; a property test checks that.
typedef struct {
    const char *text; // of the cached value, within the cursor's text
    size_t length;
    cJSON *tree; // NULL if nothing is cached
    VEC(JsonSlot) slots;
    Arena strings; // that replace the cached ones in the latest value
} ParseCache;

typedef struct {
    const char *start, *at, *end;
    Stream *stream; // whose window the text is, so that it moves; NULL unless the caller sets it
    const char *value_start; // of the latest value, for messages about its contents
    const char *next;        // where json_finish found that another object starts; or NULL
    char key[32];            // the latest key, cut to fit
    int depth;               // of the brackets that the cursor is inside
    bool at_first;           // just inside a bracket, where no comma is expected
    bool failed;
    bool is_cache_hit; // the latest value has the structure of the cached one
    Error *error;
    const Cancellation *cancellation; // makes the walk fail; NULL unless the caller sets it
    // NVBench's other summaries will not be used. Converting them is a third of a file's cost.
    bool only_gpu_time;
    Arena nodes;
    ParseCache cache;
} Json;

// The text must have a NUL after it. Errors read "line N: cause".
void json_init(Json *json, const char *text, size_t length, Error *error);
void json_release(Json *json);

// The next character that is not white space; NUL at the end.
char json_peek(Json *json);
// Steps into an object ('{') or an array ('['); `what` names it in the error.
bool json_enter(Json *json, char bracket, const char *what);
// Step to the next member, whose name is left in `key`, or to the next item. At the closing
// bracket they step out and return false.
bool json_next_member(Json *json);
bool json_next_item(Json *json);
// Parses one value, which is good until the next call of any of these. Bare NaN and Infinity
// arrive as strings.
const cJSON *json_value(Json *json);

// A value as the text has it.
typedef struct {
    const char *start;
    size_t length;
} JsonText;

// Steps over one value, and checks only that its brackets and quotes close. That is several times
// as fast as parsing it. The text lasts as a parsed value would.
bool json_skip(Json *json, JsonText *text);
// Steps to the next member of such a text, if it is an object. `value` must start as the object's
// start, with no length. The key has its quotes. False at the end, and at anything malformed.
bool json_text_next_member(JsonText object, JsonText *key, JsonText *value);

// Fails if anything follows, but for another object, which may have log lines before it.
bool json_finish(Json *json);
// Fails as json_finish does when other text follows.
bool json_fail_on_more_text(Json *json);

// Tells JSON from log lines such as "[info] ..." and "{run 1}".
bool json_starts_at(const char *text);
// Where the JSON starts, after any log lines; if there is none, the first text that is not blank.
const char *json_find_start(const char *text);

// For readers that cache their own work on a value. Slots are numbered in the order of the text.
// json_slot gives that of a string node of the cached tree, which must be `from` or a later one.
// While values hit the cache, the other two give the string at that slot in the latest value, and
// say whether it differs from the one that cJSON parsed.
size_t json_slot(const Json *json, const cJSON *string, size_t from);

static inline const char *json_slot_string(const Json *json, size_t slot) {
    return json->cache.slots.items[slot].node->valuestring;
}

static inline bool json_slot_has_changed(const Json *json, size_t slot) {
    return json_slot_string(json, slot) != json->cache.slots.items[slot].string;
}

// Records the first failure, at the latest value's line, and returns false.
PRINTF_LIKE(2) bool json_fail(Json *json, const char *format, ...);
// False after a failure. A cancellation becomes one here.
bool json_can_continue(Json *json);
size_t json_line(const Json *json);
// The length of the string, word or single character that starts at `at`.
size_t json_token_length(const char *at, const char *end);

// These take NULL, and give NULL for a member that is absent or of another type.
const cJSON *json_member(const cJSON *object, const char *name);
const char *json_string(const cJSON *object, const char *name);
// The first child of a value that has one of the types cJSON_Array and cJSON_Object, as a mask.
const cJSON *json_first(const cJSON *value, int types);
// A string as it is, or a number or boolean written into `spare`; NULL for anything else.
const char *json_scalar(const cJSON *value, Label *spare);
// A number, or a string that holds one.
bool json_number(const cJSON *value, double *number);
