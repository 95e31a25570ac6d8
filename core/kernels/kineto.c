#include "core/kernels/kineto.h"

#include "core/base/text.h"
#include "core/kernels/trace.h"
#include "core/read/local_number.h"

#include <strings.h>

#define EVENTS_KEY "traceEvents"

typedef enum { EVENT_OTHER, EVENT_KERNEL, EVENT_COPY } EventCategory;

// What is read of every event. The text is as the file has it.
typedef struct {
    EventCategory category;
    JsonText duration;
} Event;

typedef struct {
    Json *json;
    Trace trace;
    Buf signature;
    cJSON *devices; // a copy of "deviceProperties", which may follow the events
    bool has_events;
} KinetoReader;

static bool is_word(JsonText text, const char *word) {
    return text.length == strlen(word) + 2 &&
           strncasecmp(text.start + 1, word, text.length - 2) == 0;
}

// Older versions write "Kernel", "Memcpy" and "Memset".
static EventCategory category_of(JsonText name) {
    static const char *const copies[] = {"gpu_memcpy", "gpu_memset", "memcpy", "memset"};
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        if (is_word(name, copies[i]))
            return EVENT_COPY;
    return is_word(name, "kernel") ? EVENT_KERNEL : EVENT_OTHER;
}

static void sign(KinetoReader *reader, JsonText key, JsonText value) {
    buf_add_char(&reader->signature, key.start[1]);
    buf_add_bytes(&reader->signature, value.start, value.length);
}

static void sign_arguments(KinetoReader *reader, JsonText arguments) {
    static const char *const signed_keys[] = {
        "device", "grid", "block", "registers per thread", "shared memory", "bytes"};
    JsonText key, value = {arguments.start, 0};
    while (json_text_next_member(arguments, &key, &value))
        for (size_t i = 0; i < COUNT_OF(signed_keys); i++)
            if (is_word(key, signed_keys[i]))
                sign(reader, key, value);
}

// Most events are the host's, and are left as soon as their category shows that.
static Event scan_event(KinetoReader *reader, JsonText text) {
    Event event = {.category = EVENT_OTHER};
    buf_truncate(&reader->signature, 0);
    JsonText key, value = {text.start, 0};
    while (json_text_next_member(text, &key, &value)) {
        if (is_word(key, "cat") && !(event.category = category_of(value)))
            break;
        if (is_word(key, "dur"))
            event.duration = value;
        else if (is_word(key, "name") || is_word(key, "cat") || is_word(key, "pid"))
            sign(reader, key, value);
        else if (is_word(key, "args"))
            sign_arguments(reader, value);
    }
    return event;
}

static double number_at(const cJSON *object, const char *name) {
    double number;
    return json_number(json_member(object, name), &number) && number >= 0 ? number : NAN;
}

static void read_shape(const cJSON *list, double sizes[3]) {
    for (int i = 0; i < 3; i++)
        sizes[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(list, i));
}

// A copy between two devices names neither as "device", but it runs in the process of one.
static double device_of(const cJSON *event) {
    double device = number_at(json_member(event, "args"), "device");
    double process = number_at(event, "pid");
    if (!isnan(device))
        return device;
    return process <= DEVICE_ID_LIMIT ? process : 0;
}

// Parses the event that the cursor has just stepped over. NULL after a failure.
static NcuLaunch *add_kind(KinetoReader *reader, EventCategory category) {
    Json *json = reader->json;
    json->at = json->value_start;
    const cJSON *event = json_value(json), *arguments = json_member(event, "args");
    const char *name = json_string(event, "name");
    if (!name || !*name || device_of(event) > DEVICE_ID_LIMIT) {
        json_fail(json, "a GPU event has no name, or a device's id is not from 0 to %d",
                  DEVICE_ID_LIMIT);
        return NULL;
    }
    char *own_name = string_printf(category == EVENT_COPY ? "[%s]" : "%s", name);
    LaunchKind kind = {own_name,
                       .device = floor(device_of(event)),
                       .registers = number_at(arguments, "registers per thread"),
                       .static_shared = NAN,
                       .dynamic_shared = NAN,
                       .shared = number_at(arguments, "shared memory"),
                       .bytes = number_at(arguments, "bytes")};
    read_shape(json_member(arguments, "grid"), kind.grid);
    read_shape(json_member(arguments, "block"), kind.block);
    NcuLaunch *added = trace_add_kind(&reader->trace, buf_text(&reader->signature), &kind);
    free(own_name);
    return added;
}

// In microseconds, whatever "displayTimeUnit" says.
static bool read_duration(JsonText text, double *seconds) {
    Label digits = {""};
    if (text.length && text.length < sizeof digits.text)
        memcpy(digits.text, text.start, text.length);
    return local_number_parse(digits.text, '.', -6, seconds) && *seconds >= 0;
}

// The profiler does not escape the quotes in a Python function's name. All the events between two
// names with an odd number of them then look like one.
static bool hides_launches(JsonText text) {
    enum { USUAL_LENGTH = 1024 };
    static const char *const keys[] = {"\"ph\":", "\"ph\":", "\"stream\":"};
    const char *at = text.length > USUAL_LENGTH ? text.start : NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && at; i++)
        at = memmem(at + 1, (size_t)(text.start + text.length - at - 1), keys[i], strlen(keys[i]));
    return at;
}

static void read_event(KinetoReader *reader, JsonText text) {
    Event event = scan_event(reader, text);
    double seconds;
    if (hides_launches(text))
        json_fail(reader->json, "an event has a quote that is not escaped, which hides later ones");
    if (event.category == EVENT_OTHER)
        return;
    if (!read_duration(event.duration, &seconds)) {
        json_fail(reader->json, "a GPU event has no \"dur\" of zero or more");
        return;
    }
    if (fabs(seconds * 1e6 - round(seconds * 1e6)) > 1e-6)
        reader->trace.launches.has_whole_microseconds = false;
    NcuLaunch *kind = trace_find(&reader->trace, buf_text(&reader->signature));
    kind = kind ? kind : add_kind(reader, event.category);
    const char *excess = kind ? trace_add(&reader->trace, kind, seconds) : NULL;
    if (excess)
        json_fail(reader->json, "%s", excess);
}

static void read_events(KinetoReader *reader) {
    Json *json = reader->json;
    reader->has_events = true;
    json_enter(json, '[', "\"" EVENTS_KEY "\"");
    for (JsonText text; json_next_item(json) && json_skip(json, &text);)
        read_event(reader, text);
}

// A large member is stepped over item by item, so that it need not fit in the stream's window.
static void skip_member(Json *json) {
    JsonText ignored;
    char bracket = json_peek(json);
    if (bracket != '[' && bracket != '{') {
        json_skip(json, &ignored);
        return;
    }
    json_enter(json, bracket, "a member");
    while (bracket == '[' ? json_next_item(json) : json_next_member(json))
        json_skip(json, &ignored);
}

static void read_members(KinetoReader *reader) {
    Json *json = reader->json;
    json_enter(json, '{', "the file");
    while (json_next_member(json)) {
        if (text_equal(json->key, EVENTS_KEY))
            read_events(reader);
        else if (text_equal(json->key, "deviceProperties") && !reader->devices)
            reader->devices = cJSON_Duplicate(json_value(json), true);
        else
            skip_member(json);
    }
}

static ReadOutcome finish(KinetoReader *reader, Builder *builder) {
    Json *json = reader->json;
    if (!json_finish(json) || (json->next && !json_fail_on_more_text(json)))
        return READ_FAILED;
    if (!reader->trace.count) {
        if (reader->has_events)
            error_set(json->error, "a trace with no kernels, copies or memsets, which the PyTorch "
                                   "profiler records with ProfilerActivity.CUDA");
        return READ_NOT_A_RESULT;
    }
    for (const cJSON *device = json_first(reader->devices, cJSON_Array); device;
         device = device->next)
        if (json_string(device, "name"))
            trace_name_device(&reader->trace, number_at(device, "id"), json_string(device, "name"));
    trace_emit(&reader->trace, TOOL_PYTORCH_PROFILER, json->cancellation, builder);
    return json_can_continue(json) ? READ_DONE : READ_FAILED;
}

static bool has_key(const char *text, const char *quoted) {
    enum { START = 64 << 10 };
    const char *key = memmem(text, strnlen(text, START), quoted, strlen(quoted));
    return key && *text_skip_space(key + strlen(quoted)) == ':';
}

// The oldest versions write just the list of events.
bool kineto_starts(const char *text) {
    text = json_find_start(text);
    if (*text == '[')
        return json_starts_at(text) && has_key(text, "\"ph\"") && has_key(text, "\"pid\"");
    return *text == '{' && !has_key(text, "\"benchmarks\"") && !has_key(text, "\"argv\"") &&
           (has_key(text, "\"" EVENTS_KEY "\"") || has_key(text, "\"deviceProperties\""));
}

ReadOutcome kineto_read(Json *json, Builder *builder) {
    if (json_peek(json) != '{' && !kineto_starts(json->at))
        return READ_NOT_A_RESULT;
    KinetoReader reader = {.json = json};
    trace_init(&reader.trace);
    reader.trace.launches.has_whole_microseconds = true; // as in older versions, until one is not
    (json_peek(json) == '[' ? read_events : read_members)(&reader);
    ReadOutcome outcome = finish(&reader, builder);
    trace_release(&reader.trace);
    buf_release(&reader.signature);
    cJSON_Delete(reader.devices);
    return outcome;
}
