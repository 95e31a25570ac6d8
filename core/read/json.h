// Walks the outer levels of a JSON text and hands the values inside to cJSON one at a time, so
// that a file of any size costs the memory of its largest value. It borrows the text.
//
// After a failure every call returns false or NULL, so a walk needs one check, at its end.
#pragma once

#include "core/base/number.h"
#include "core/base/wake_pipe.h"
#include "core/read/json_echo.h"

enum { NESTING_LIMIT = 64 };
#define CANCELLED_MESSAGE "reading was cancelled"

typedef struct {
    const char *start, *at, *end;
    const char *value_start; // of the latest value, for messages about its contents
    char key[32];            // the latest key, cut to fit
    int depth;               // of the brackets that the cursor is inside
    bool at_first;           // no comma is due
    bool failed;
    // The latest value is the very tree of the one before, with some strings and numbers replaced.
    // A string that is at the address where cJSON put it has not changed.
    bool is_echo;
    Error *error;
    const Cancellation *cancellation; // makes the walk fail; NULL unless the caller sets it
    Arena nodes;
    JsonEcho echo;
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
// Fails if anything follows.
bool json_finish(Json *json);

// Records the first failure, at the latest value's line, and returns false.
PRINTF_LIKE(2) bool json_fail(Json *json, const char *format, ...);
size_t json_line(const Json *json);

// These take NULL, and give NULL for a member that is absent or of another type.
const cJSON *json_member(const cJSON *object, const char *name);
const char *json_string(const cJSON *object, const char *name);
// A string as it is, or a plain number or boolean spelled into `spare`; NULL for anything else.
const char *json_scalar(const cJSON *value, Label *spare);
// A number, or a string that holds one.
bool json_number(const cJSON *value, double *number);
