#include "core/read/json.h"

#include "core/base/text.h"

#include <pthread.h>
#include <stdio.h>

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

// Steps over the next key or scalar of the cached text, and returns where it starts.
static size_t take_token(const ParseCache *cache, size_t *at) {
    while (is_separator(cache->text[*at]))
        ++*at;
    size_t start = *at;
    *at += json_token_length(cache->text + start, cache->text + cache->length);
    return start;
}

// Records where each string and number of the tree is in the text. A depth-first walk meets keys
// and scalars in the order in which the text has them.
static void find_slots(ParseCache *cache, cJSON *parent, size_t *at) {
    for (cJSON *node = parent->child; node; node = node->next) {
        if (node->string)
            take_token(cache, at);
        if (node->type & (cJSON_Array | cJSON_Object)) {
            find_slots(cache, node, at);
            continue;
        }
        size_t start = take_token(cache, at);
        if (node->type & (cJSON_String | cJSON_Number))
            vec_push(&cache->slots,
                     (JsonSlot){start, *at, node, node->valuestring, node->valuedouble});
    }
}

// `tree` is what cJSON made of exactly this text. Only an object is cached.
static void cache_store(ParseCache *cache, cJSON *tree, const char *text, size_t length) {
    cache->tree = cJSON_IsObject(tree) ? tree : NULL;
    cache->text = text;
    cache->length = length;
    cache->slots.count = 0;
    size_t at = 0;
    if (cache->tree)
        find_slots(cache, tree, &at);
}

size_t json_slot(const Json *json, const cJSON *string, size_t from) {
    while (json->cache.slots.items[from].node != string)
        from++;
    return from;
}

// The length of the common prefix of the text at `at` and the cached text at offset `from`.
static size_t common_length(const ParseCache *cache, size_t from, const char *at, const char *end) {
    enum { BLOCK = 64, WORD = 8 };
    const char *text = cache->text + from;
    size_t most = cache->length - from < (size_t)(end - at) ? cache->length - from
                                                            : (size_t)(end - at),
           same = 0;
    while (same + BLOCK <= most && memcmp(at + same, text + same, BLOCK) == 0)
        same += BLOCK;
    while (same + WORD <= most && memcmp(at + same, text + same, WORD) == 0)
        same += WORD;
    while (same < most && at[same] == text[same])
        same++;
    return same;
}

// Reads a new value into the slot's node, and returns its length. Returns 0 for a value that needs
// cJSON: a string with escapes, or a number that is not a short integer.
static size_t patch(ParseCache *cache, const JsonSlot *slot, const char *at) {
    if (!slot->string) {
        size_t digits = strspn(at, DIGITS);
        cJSON_SetNumberHelper(slot->node, (double)strtoll(at, NULL, 10));
        return digits <= EXACT_DIGITS ? digits : 0;
    }
    size_t length = *at == '"' ? strcspn(at + 1, "\"\\") : 0;
    if (*at != '"' || at[length + 1] != '"')
        return 0;
    slot->node->valuestring = arena_copy(&cache->strings, at + 1, length + 1, 1);
    slot->node->valuestring[length] = '\0';
    return length + 2;
}

static void restore(const JsonSlot *slot) {
    if (slot->string)
        slot->node->valuestring = slot->string;
    else
        cJSON_SetNumberHelper(slot->node, slot->number);
}

// On a hit, returns the patched tree of the value at *at, and moves *at past it. NULL on a miss.
static const cJSON *cache_look_up(ParseCache *cache, const char **at, const char *end) {
    if (!cache->tree)
        return NULL;
    arena_reset(&cache->strings);
    const char *next = *at;
    size_t done = 0, differs_at = common_length(cache, 0, next, end);
    for (size_t i = 0; i < cache->slots.count; i++) {
        const JsonSlot *slot = &cache->slots.items[i];
        // The byte after the slot must match too, or 12 would be taken for a cached 1.
        if (differs_at > slot->end) {
            restore(slot);
            continue;
        }
        size_t length =
            differs_at >= slot->start ? patch(cache, slot, next + (slot->start - done)) : 0;
        if (!length)
            return NULL;
        next += slot->start - done + length;
        done = slot->end;
        differs_at = done + common_length(cache, done, next, end);
    }
    if (differs_at < cache->length)
        return NULL;
    *at = next + (cache->length - done);
    return cache->tree;
}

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
    vec_release(&json->cache.slots);
    arena_release(&json->cache.strings);
    arena_release(&json->nodes);
}

size_t json_line(const Json *json) {
    size_t line = 1 + (json->stream ? json->stream->lines_dropped : 0);
    for (const char *at = json->start; at < json->value_start; at++)
        line += *at == '\n';
    return line;
}

bool json_fail(Json *json, const char *format, ...) {
    if (json->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vprintf_clean(format, arguments);
    va_end(arguments);
    error_set(json->error, "line %zu: %s", json_line(json), cause);
    free(cause);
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

// Moves a stream's window to start at the cursor. False at the end of the text.
static bool read_more(Json *json) {
    if (!json->stream || !stream_advance(json->stream, json->at))
        return false;
    json->start = json->at = json->value_start = json->stream->window.data;
    json->end = json->start + json->stream->window.length;
    json->cache.tree = NULL;
    return true;
}

char json_peek(Json *json) {
    do
        json->at = text_skip_space(json->at);
    while (json->at == json->end && read_more(json));
    return *json->at;
}

// For this and the next: where the value that starts at `at` ends; NULL if a NUL comes first.
static const char *end_of_string(const char *at) {
    while ((at = strchr(at + 1, '"'))) {
        const char *escapes = at;
        while (escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at + 1;
    }
    return NULL;
}

static const char *end_of_value(const char *at) {
    static const bool stops[256] = {
        ['\0'] = 1, ['"'] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1};
    if (*at != '{' && *at != '[' && *at != '"') {
        while (!is_separator(*at))
            at++;
        return at;
    }
    for (size_t depth = 0; *at;) {
        depth += (size_t)(*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? end_of_string(at) : at + 1;
        if (!at || !depth)
            return at;
        while (!stops[(unsigned char)*at])
            at++;
    }
    return NULL;
}

bool json_skip(Json *json, JsonText *text) {
    if (!json_can_continue(json))
        return false;
    json_peek(json);
    const char *end;
    do
        end = end_of_value(json->at);
    while ((!end || end == json->end) && read_more(json));
    if (!end || end == json->at)
        return fail_syntax(json, end ? end : json->at + strlen(json->at), "unexpected text");
    *text = (JsonText){json->value_start = json->at, (size_t)(end - json->at)};
    json->at = end;
    return true;
}

bool json_text_next_member(JsonText object, JsonText *key, JsonText *value) {
    const char *at = text_skip_space(value->start + value->length);
    if (*object.start != '{' || *at != (at == object.start ? '{' : ','))
        return false;
    at = text_skip_space(at + 1);
    const char *end = *at == '"' ? end_of_string(at) : NULL;
    if (!end || *text_skip_space(end) != ':')
        return false;
    *key = (JsonText){at, (size_t)(end - at)};
    at = text_skip_space(text_skip_space(end) + 1);
    end = end_of_value(at);
    *value = (JsonText){at, end ? (size_t)(end - at) : 0};
    return value->length;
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
    json->cache.tree = NULL;
    arena_reset(&json->nodes);
    current = json;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length + 1, stop, false);
    current = NULL;
    return value;
}

static bool is_non_finite_literal(const char *token, size_t length) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity", "nan", "-nan", "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (length == strlen(words[i]) && memcmp(token, words[i], length) == 0)
            return true;
    return false;
}

// Copies the value at the cursor with NaN and Infinity in quotes, until the value ends or the copy
// is `limit` bytes long. Returns where in the text it stopped; NULL if the value is nested too
// deeply.
static const char *copy_quoted(const Json *json, Buf *copy, size_t limit) {
    const char *at = json->at;
    for (int depth = 0; at < json->end && (at == json->at || depth > 0);) {
        size_t length = json_token_length(at, json->end);
        const char *quote = is_non_finite_literal(at, length) ? "\"" : "";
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
static const cJSON *parse_slowly(Json *json) {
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

static bool is_within_depth(const cJSON *value, int levels) {
    if (!(value->type & (cJSON_Array | cJSON_Object)))
        return true;
    const cJSON *child = value->child;
    while (levels > 0 && child && is_within_depth(child, levels - 1))
        child = child->next;
    return levels > 0 && !child;
}

bool json_can_continue(Json *json) {
    if (!json->failed && is_cancelled(json->cancellation))
        json->failed = !fail(json->error, CANCELLED_MESSAGE);
    return !json->failed;
}

const cJSON *json_value(Json *json) {
    if (!json_can_continue(json))
        return NULL;
    JsonText whole = {0};
    if (json->stream && json_skip(json, &whole)) // which brings all of it into the window
        json->at = whole.start;
    json_peek(json);
    json->value_start = json->at;
    const cJSON *cached = cache_look_up(&json->cache, &json->at, json->end);
    json->is_cache_hit = cached;
    if (cached)
        return cached;
    const char *stop;
    cJSON *value = parse(json, json->at, (size_t)(json->end - json->at), &stop);
    if (!value || !is_within_depth(value, NESTING_LIMIT - json->depth))
        return json_can_continue(json) ? parse_slowly(json) : NULL;
    cache_store(&json->cache, value, json->at, (size_t)(stop - json->at));
    json->at = stop;
    return value;
}

bool json_starts_at(const char *text) {
    return (*text == '{' || *text == '[') &&
           strchr(*text == '{' ? "\"}" : "\"{[]", *text_skip_space(text + 1));
}

// A result that was captured from standard output has log lines before it.
const char *json_find_start(const char *text) {
    const char *first = text_skip_space(text);
    if (json_starts_at(first))
        return first;
    for (const char *line = strstr(text, "\n{"); line; line = strstr(line + 1, "\n{"))
        if (json_starts_at(line + 1))
            return line + 1;
    return first;
}

bool json_fail_on_more_text(Json *json) {
    return fail_syntax(json, json->at, "more text after the end,");
}

// A file that was appended brings its own byte-order mark.
bool json_finish(Json *json) {
    json_peek(json);
    if (json->failed || json->at >= json->end)
        return !json->failed;
    const char *next = json_find_start(
        json->at + (text_starts_with(json->at, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    json->next = *next == '{' && json_starts_at(next) ? next : NULL;
    return json->next || json_fail_on_more_text(json);
}

const cJSON *json_first(const cJSON *value, int types) {
    return value && (value->type & types) ? value->child : NULL;
}

// cJSON's own search calls strcmp for every member. This is the readers' hot spot, so it compares
// the first character before it does.
const cJSON *json_member(const cJSON *object, const char *name) {
    const cJSON *member = json_first(object, cJSON_Object);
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
