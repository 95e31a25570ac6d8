// NVBench's JSON, 1.0.0 and older.
#include "core/base/text.h"
#include "core/read/nvbench_summary.h"
#include "core/read/provenance.h"
#include "core/read/reader.h"

typedef struct {
    Json *json;
    Builder *builder;
    Summaries summaries;
    bool has_benchmarks, has_states, has_axes, has_version;
    bool is_foreign; // another tool's, which ends the walk
    // Of the current benchmark, whose list of devices may come after its states.
    bool lists_no_device;
    const char *bad_device_at; // the text of the first state whose device is no id; or NULL
} NvbenchReader;

static bool is_absent(const cJSON *value) {
    return !value || cJSON_IsNull(value);
}

static bool is_collection(const cJSON *value) {
    return is_absent(value) || cJSON_IsArray(value) || cJSON_IsObject(value);
}

static bool read_device_id(const cJSON *value, int *id) {
    Label spare;
    int64_t number = NO_DEVICE;
    const char *text = json_scalar(value, &spare);
    bool valid = is_absent(value) || (text && parse_integer(text, &number));
    *id = (int)number;
    return valid && number >= NO_DEVICE && number <= DEVICE_ID_LIMIT;
}

static void read_meta(NvbenchReader *reader, const cJSON *meta) {
    Result *result = reader->builder->result;
    for (const cJSON *word = first_entry(json_member(meta, "argv")); word; word = word->next)
        if (cJSON_IsString(word))
            vec_push(&result->argv, arena_string(&result->arena, word->valuestring));
    provenance_read(reader->builder, meta);
    const cJSON *version = json_member(json_member(meta, "version"), "json");
    reader->has_version = version != NULL;
    double major = cJSON_GetNumberValue(json_member(version, "major"));
    if (major > 1)
        builder_warn(reader->builder, "%s: NVBench JSON version %g is read as version 1",
                     result->path, major);
}

static void read_device(Builder *builder, const cJSON *record) {
    Device device = {0};
    if (!cJSON_IsObject(record) || !read_device_id(json_member(record, "id"), &device.id))
        return;
    provenance_read(builder, record);
    VEC(Field) fields = {0};
    for (const cJSON *member = record->child; member; member = member->next) {
        Label spare;
        const char *text = json_scalar(member, &spare);
        if (text && !text_equal(member->string, "id"))
            vec_push(&fields,
                     (Field){builder_text(builder, member->string), builder_text(builder, text)});
    }
    const char *name = json_string(record, "name");
    device.name = builder_text(builder, name ? name : "unnamed device");
    builder_add_device(builder, (Device){device.id, device.name, fields.items, fields.count});
    vec_release(&fields);
}

static bool read_axis_value(NvbenchReader *reader, const cJSON *entry) {
    Label spare;
    const char *name = entry_name(entry), *type = json_string(entry, "type");
    const char *text = json_scalar(json_member(entry, "value"), &spare);
    if (!name || !text)
        return json_fail(reader->json, "an axis value of this state lacks its name or its value");
    return builder_set_axis(reader->builder, name, nvbench_axis_kind(type), text) ||
           json_fail(reader->json, TOO_MANY_AXES);
}

// NVBench skips a state whose warm-up is under --skip-time, and gives that time in the reason.
// NAN for any other reason.
static double warm_up_seconds(const char *reason) {
    static const char lead[] = "Warmup time did not meet skip_time limit: ";
    if (!reason || !text_starts_with(reason, lead))
        return NAN;
    char *unit;
    double microseconds = strtod(reason + strlen(lead), &unit);
    return text_starts_with(unit, "us") ? microseconds * 1e-6 : NAN;
}

static bool read_state(NvbenchReader *reader, const cJSON *state) {
    const cJSON *values = json_member(state, "axis_values");
    const cJSON *summaries = json_member(state, "summaries");
    int device;
    if (!cJSON_IsObject(state))
        return json_fail(reader->json, "a state is not an object");
    if (!is_collection(values) || !is_collection(summaries))
        return json_fail(reader->json, "this state's axis_values or summaries is not a list");
    if (!read_device_id(json_member(state, "device"), &device)) {
        device = NO_DEVICE;
        if (!reader->bad_device_at)
            reader->bad_device_at = reader->json->value_start;
    }
    for (const cJSON *entry = first_entry(values); entry; entry = entry->next)
        if (!read_axis_value(reader, entry))
            return false;
    if (!summaries_read(&reader->summaries, state))
        return false;
    const char *reason = NULL, *written = json_string(state, "skip_reason");
    if (cJSON_IsTrue(json_member(state, "is_skipped")))
        reason = written ? written : "";
    double warm_up = reader->json->only_gpu_time ? NAN : warm_up_seconds(reason);
    if (is_good(warm_up))
        summaries_add_warm_up(&reader->summaries, warm_up);
    State *ended = builder_end_state(reader->builder, device, reason, first_entry(summaries));
    ended->is_too_fast = is_good(warm_up);
    // NVBench's runner catches what a benchmark throws, and skips the state with these words.
    ended->has_error = reason && text_starts_with(reason, "Unexpected error");
    return true;
}

// Steps into a list, or over the null that NVBench writes for an empty one.
static bool enter_list(Json *json, const char *what) {
    if (json_peek(json) != 'n')
        return json_enter(json, '[', what);
    json_value(json);
    return false;
}

static void read_states(NvbenchReader *reader) {
    Json *json = reader->json;
    reader->has_states = true;
    if (json_peek(json) == '{') {
        json_enter(json, '{', "\"states\"");
        while (json_next_member(json))
            read_state(reader, json_value(json));
    } else if (enter_list(json, "\"states\"")) {
        while (json_next_item(json))
            read_state(reader, json_value(json));
    }
}

static void read_axes(NvbenchReader *reader, const cJSON *axes) {
    reader->has_axes = true;
    for (const cJSON *axis = first_entry(axes); axis; axis = axis->next)
        if (text_equal(json_string(axis, "flags"), "pow2") && entry_name(axis))
            builder_axis(reader->builder, entry_name(axis))->is_power_of_two = true;
}

static void read_device_list(NvbenchReader *reader, const cJSON *list) {
    int id;
    reader->lists_no_device = !first_entry(list);
    for (const cJSON *entry = first_entry(list); entry; entry = entry->next)
        if (read_device_id(entry, &id))
            vec_push(&reader->builder->listed_devices, id);
}

static bool has_gpu_time(const Builder *builder) {
    for (size_t i = 0; i < builder->states.count; i++)
        if (state_metric(&builder->states.items[i], GPU_TIME))
            return true;
    return false;
}

// A CPU-only benchmark lists no device, and NVBench writes an arbitrary number as the device of its
// states. That number can even be the id of a real GPU.
static void check_state_devices(NvbenchReader *reader) {
    if (reader->lists_no_device && !has_gpu_time(reader->builder)) {
        builder_move_to_host(reader->builder);
    } else if (reader->bad_device_at) {
        reader->json->value_start = reader->bad_device_at;
        json_fail(reader->json, "this state's device is not an id from 0 to %d", DEVICE_ID_LIMIT);
    }
}

// Google Benchmark and pytest-benchmark have "benchmarks" too. Their first row gives them away,
// before a counter that happens to be called "states" can pass for a damaged list.
static bool shows_another_tool(const NvbenchReader *reader) {
    return !reader->has_version && !reader->has_axes && !reader->has_states &&
           text_is_among(reader->json->key,
                         (const char *[]){"real_time", "cpu_time", "stats", NULL});
}

static void read_benchmark_member(NvbenchReader *reader, Buf *name) {
    Json *json = reader->json;
    if (text_equal(json->key, "states")) {
        read_states(reader);
        return;
    }
    const cJSON *value = json_value(json);
    if (text_equal(json->key, "name") && cJSON_IsString(value))
        buf_add(name, value->valuestring);
    else if (text_equal(json->key, "axes"))
        read_axes(reader, value);
    else if (text_equal(json->key, "devices"))
        read_device_list(reader, value);
}

static void read_benchmark(NvbenchReader *reader) {
    Json *json = reader->json;
    Builder *builder = reader->builder;
    if (json_peek(json) != '{' && !reader->has_states) { // a manifest's list of names
        json_value(json);
        return;
    }
    Buf name = {0};
    reader->lists_no_device = false;
    reader->bad_device_at = NULL;
    json_enter(json, '{', "a benchmark");
    while (json_next_member(json) && !(reader->is_foreign = shows_another_tool(reader)))
        read_benchmark_member(reader, &name);
    check_state_devices(reader);
    if (builder->states.count && !name.data)
        json_fail(json, "the benchmark that ends here has no name");
    if (!builder->states.count)
        builder_warn(builder, "%s: benchmark %s has no states", builder->result->path,
                     buf_text(&name));
    builder_end_benchmark(builder, buf_text(&name));
    buf_release(&name);
}

static void read_root_member(NvbenchReader *reader) {
    Json *json = reader->json;
    bool is_benchmarks = text_equal(json->key, "benchmarks");
    reader->has_benchmarks |= is_benchmarks;
    if (is_benchmarks && json_peek(json) == '[') {
        json_enter(json, '[', "\"benchmarks\"");
        while (!reader->is_foreign && json_next_item(json))
            read_benchmark(reader);
        return;
    }
    const cJSON *value = json_value(json);
    if (is_benchmarks && reader->has_version && !is_absent(value))
        json_fail(json, "\"benchmarks\" is not a list");
    else if (text_equal(json->key, "meta"))
        read_meta(reader, value);
    else if (text_equal(json->key, "devices"))
        for (const cJSON *record = first_entry(value); record; record = record->next)
            read_device(reader->builder, record);
    else
        provenance_read_member(reader->builder, json->key, value);
}

static ReadOutcome classify(const NvbenchReader *reader) {
    Error *error = reader->json->error;
    if (reader->has_states)
        return READ_DONE;
    if (reader->has_axes) {
        error_set(error, "a list of benchmarks (--jsonlist), not a result: it has no states");
        return READ_NOT_A_RESULT;
    }
    // It should hold measurements, so passing over it would hide a part of the run.
    if (reader->has_version)
        error_set(error, "an NVBench result with no %s",
                  reader->has_benchmarks ? "states" : "\"benchmarks\"");
    return reader->has_version ? READ_FAILED : READ_NOT_A_RESULT;
}

ReadOutcome nvbench_read(Json *json, Builder *builder) {
    if (json_peek(json) != '{')
        return json_value(json) && json_finish(json) ? READ_NOT_A_RESULT : READ_FAILED;
    NvbenchReader reader = {json, builder, .summaries = {builder, .json = json}};
    json_enter(json, '{', "the file");
    while (!reader.is_foreign && json_next_member(json))
        read_root_member(&reader);
    summaries_release(&reader.summaries);
    if (reader.is_foreign)
        return READ_NOT_A_RESULT;
    return json_finish(json) ? classify(&reader) : READ_FAILED;
}
