#include "core/read/json.h"

#include "core/base/buf.h"
#include "core/base/text.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// cJSON's hooks take no context, so the cursor of the parse in progress travels in a thread-local.
// Nodes from an arena parse several times faster than nodes from malloc.
static _Thread_local Json *current;

// A failed allocation is the only way to stop cJSON in the middle of a huge value.
static void *allocate_node(size_t size) {
    if (!current)
        return malloc(size);
    return is_cancelled(current->cancellation) ? NULL : arena_alloc(&current->nodes, size);
}

static void free_node(void *node) {
    if (!current)
        free(node);
}

static void install_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_node, free_node});
}

void json_init(Json *json, const char *text, size_t length, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_hooks);
    *json = (Json){text, text, text + length, .value_start = text, .error = error};
}

void json_release(Json *json) {
    json_echo_release(&json->echo);
    arena_release(&json->nodes);
}

size_t json_line(const Json *json) {
    size_t line = 1;
    for (const char *at = json->start; at < json->value_start; at++)
        line += *at == '\n';
    return line;
}

bool json_fail(Json *json, const char *format, ...) {
    if (json->failed)
        return false;
    Buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&cause, format, arguments);
    va_end(arguments);
    error_set(json->error, "line %zu: %s", json_line(json), buf_text(&cause));
    buf_release(&cause);
    json->failed = true;
    return false;
}

static bool fail_syntax(Json *json, const char *at, const char *problem) {
    if (json->failed)
        return false;
    if (at >= json->end) {
        json->value_start = json->end > json->start ? json->end - 1 : json->end;
        return json_fail(json, "the JSON ends too early: the file is truncated");
    }
    json->value_start = at;
    if (!*at)
        return json_fail(json, "malformed JSON: a NUL byte");
    int shown = 0;
    while (shown < 24 && at[shown] && !strchr("\r\n", at[shown]))
        shown++;
    return json_fail(json, "malformed JSON: %s at '%.*s'", problem, shown, at);
}

char json_peek(Json *json) {
    json->at += strspn(json->at, " \t\r\n");
    return *json->at;
}

static bool accept(Json *json, char expected) {
    bool found = !json->failed && json_peek(json) == expected;
    json->at += found;
    return found;
}

bool json_enter(Json *json, char bracket, const char *what) {
    json->at_first = true;
    if (accept(json, bracket)) {
        json->depth++;
        return true;
    }
    return json_value(json) &&
           json_fail(json, "%s is not %s", what, bracket == '[' ? "a list" : "an object");
}

static bool step(Json *json, char closing) {
    bool first = json->at_first;
    json->at_first = false;
    if (json->failed || accept(json, closing)) {
        json->depth--;
        return false;
    }
    return first || accept(json, ',') ||
           fail_syntax(json, json->at,
                       closing == ']' ? "expected ',' or ']'" : "expected ',' or '}'");
}

bool json_next_item(Json *json) {
    return step(json, ']');
}

bool json_next_member(Json *json) {
    if (!step(json, '}'))
        return false;
    if (json_peek(json) != '"')
        return fail_syntax(json, json->at, "expected a quoted name");
    const cJSON *key = json_value(json);
    if (!key)
        return false;
    snprintf(json->key, sizeof json->key, "%s", key->valuestring);
    return accept(json, ':') || fail_syntax(json, json->at, "expected ':'");
}

static cJSON *parse(Json *json, const char *text, size_t length, const char **stop) {
    json->echo.tree = NULL;
    arena_reset(&json->nodes);
    current = json;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length + 1, stop, false);
    current = NULL;
    return value;
}

static bool is_bare_number(const char *token, size_t length) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (length == strlen(words[i]) && memcmp(token, words[i], length) == 0)
            return true;
    return false;
}

// Copies the value at the cursor with bare numbers in quotes, until the value ends or the copy is
// `limit` bytes long. Returns how far into the text that is; NULL if it is nested too deeply.
static const char *copy_quoted(const Json *json, Buf *copy, size_t limit) {
    const char *at = json->at;
    for (int depth = 0; at < json->end && (at == json->at || depth > 0);) {
        size_t length = json_token_length(at, json->end);
        const char *quote = is_bare_number(at, length) ? "\"" : "";
        buf_add(copy, quote);
        buf_add_bytes(copy, at, length);
        buf_add(copy, quote);
        if (copy->length > limit)
            break;
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (json->depth + depth > NESTING_LIMIT)
            return NULL;
        at += length;
    }
    return at;
}

// The slow path, for a value that holds NaN or Infinity, is nested too deeply, or is broken.
static const cJSON *parse_again(Json *json) {
    Buf copy = {0};
    const char *stop;
    if (!copy_quoted(json, &copy, SIZE_MAX)) {
        buf_release(&copy);
        json_fail(json, "the JSON is nested deeper than the limit of %d", NESTING_LIMIT);
        return NULL;
    }
    const cJSON *value = parse(json, buf_text(&copy), copy.length, &stop);
    size_t parsed = (size_t)(stop - buf_text(&copy));
    buf_truncate(&copy, 0);
    json->at = copy_quoted(json, &copy, parsed);
    buf_release(&copy);
    if (value)
        return value;
    bool in_last_token = json->at + json_token_length(json->at, json->end) >= json->end;
    fail_syntax(json, in_last_token && *json->at != '}' ? json->end : json->at, "unexpected text");
    return NULL;
}

static bool is_within(const cJSON *value, int levels) {
    if (!(value->type & (cJSON_Array | cJSON_Object)))
        return true;
    const cJSON *child = value->child;
    while (levels > 0 && child && is_within(child, levels - 1))
        child = child->next;
    return levels > 0 && !child;
}

static bool can_continue(Json *json) {
    if (!json->failed && is_cancelled(json->cancellation))
        json->failed = !fail(json->error, CANCELLED_MESSAGE);
    return !json->failed;
}

const cJSON *json_value(Json *json) {
    if (!can_continue(json))
        return NULL;
    json_peek(json);
    json->value_start = json->at;
    const cJSON *repeated = json_echo_repeat(&json->echo, &json->at, json->end);
    json->is_echo = repeated;
    if (repeated)
        return repeated;
    const char *stop;
    cJSON *value = parse(json, json->at, (size_t)(json->end - json->at), &stop);
    if (!value || !is_within(value, NESTING_LIMIT - json->depth))
        return can_continue(json) ? parse_again(json) : NULL;
    json_echo_learn(&json->echo, value, json->at, (size_t)(stop - json->at));
    json->at = stop;
    return value;
}

bool json_finish(Json *json) {
    json_peek(json);
    if (json->at < json->end)
        fail_syntax(json, json->at, "more text after the end,");
    return !json->failed;
}

// Not cJSON's own search: that calls strcmp for every member, and this is the reader's hot spot.
const cJSON *json_member(const cJSON *object, const char *name) {
    const cJSON *member = object && (object->type & cJSON_Object) ? object->child : NULL;
    while (member && (*member->string != *name || strcmp(member->string, name) != 0))
        member = member->next;
    return member;
}

const char *json_string(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(json_member(object, name));
}

const char *json_scalar(const cJSON *value, Label *spare) {
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? "true" : "false";
    if (!cJSON_IsNumber(value))
        return cJSON_GetStringValue(value);
    *spare = format_exact(value->valuedouble);
    return spare->text;
}

bool json_number(const cJSON *value, double *number) {
    if (cJSON_IsString(value))
        return parse_real(value->valuestring, number);
    *number = cJSON_GetNumberValue(value);
    return cJSON_IsNumber(value);
}
