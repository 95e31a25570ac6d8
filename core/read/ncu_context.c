#include "core/read/ncu_context.h"

#include "core/base/text.h"
#include "core/read/json.h"
#include "core/read/ncu_report.h"
#include "core/run/origin.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FIELDS = 64 };

typedef VEC(Field) Fields;

static bool has_origin(const char *path, size_t stem_length) {
    char *origin = string_printf("%.*s" ORIGIN_SUFFIX, (int)stem_length, path);
    bool found = access(origin, F_OK) == 0;
    free(origin);
    return found;
}

// Google Benchmark writes its context first. The caller frees the text, which may be empty.
static char *read_start(const char *path) {
    enum { ENOUGH = 1 << 16 };
    char *text = mem_zeroed(ENOUGH + 1, 1);
    int fd = file_is_rereadable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        fd_read(fd, text, ENOUGH);
        close(fd);
    }
    return text;
}

static const char *keep_clean(Result *result, const char *text) {
    char *clean = text_printf_clean("%s", text);
    const char *kept = arena_string(&result->arena, clean);
    free(clean);
    return kept;
}

static void keep_fields(const cJSON *context, Result *result, Fields *fields) {
    for (const cJSON *item = context->child; item && fields->count < MOST_FIELDS; item = item->next)
        if (cJSON_IsString(item))
            vec_push(fields, (Field){keep_clean(result, item->string),
                                     keep_clean(result, item->valuestring)});
}

// With a NULL result it only says whether there is a context.
static bool read_context(const char *path, Result *result, Fields *fields) {
    char *text = read_start(path);
    Json json;
    Error ignored;
    json_init(&json, text, strlen(text), &ignored);
    bool is_first = json_enter(&json, '{', "the file") && json_next_member(&json) &&
                    text_equal(json.key, "context");
    const cJSON *context = is_first ? json_value(&json) : NULL;
    bool found = context && cJSON_IsObject(context);
    if (found && result)
        keep_fields(context, result, fields);
    json_release(&json);
    free(text);
    return found;
}

// A run that launched no kernels leaves its JSON and its origin, but no report.
bool ncu_is_context(const char *path, bool has_profile) {
    return (has_profile || has_origin(path, strlen(path) - strlen(".json"))) &&
           read_context(path, NULL, NULL);
}

static void share_texts(Result *result, const Fields *fields) {
    const Field *texts = arena_copy(&result->arena, fields->items, fields->count, sizeof *texts);
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        State *states = (State *)result->benchmarks.items[b].states;
        for (size_t s = 0; s < result->benchmarks.items[b].state_count; s++) {
            states[s].texts = texts;
            states[s].text_count = (uint32_t)fields->count;
        }
    }
}

// In a folder that `nvtui profile` did not make, the JSON may have been meant as a result.
void ncu_add_context(Result *result) {
    size_t stem_length = ncu_stem_length(result->path);
    char *path = string_printf("%.*s.json", (int)stem_length, result->path);
    Fields fields = {0};
    if (result->path[stem_length] && read_context(path, result, &fields)) {
        share_texts(result, &fields);
        if (!has_origin(result->path, stem_length))
            vec_push(&result->warnings,
                     text_printf_clean("%s is taken to be from the profiled run, so its times are "
                                       "not compared",
                                       path));
    }
    vec_release(&fields);
    free(path);
}
