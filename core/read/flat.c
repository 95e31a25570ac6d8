#include "core/read/flat.h"

#include "core/base/text.h"

typedef struct {
    const FlatFormat *format;
    Json *json;
    Builder *builder;
    Catalog catalog;
    bool has_machine, has_list, has_rows, is_foreign;
} Reading;

// The machine stands where a GPU would, so that a different one gets the same warning.
static void read_machine(Reading *reading, const cJSON *record) {
    Builder *builder = reading->builder;
    const char *brand = json_string(json_member(record, "cpu"), "brand_raw");
    VEC(Field) fields = {0};
    if (brand)
        vec_push(&fields, (Field){"cpu", builder_text(builder, brand)});
    for (const char *const *name = reading->format->machine_fields; *name; name++) {
        Label spare;
        const char *text = json_scalar(json_member(record, *name), &spare);
        if (text)
            vec_push(&fields, (Field){*name, builder_text(builder, text)});
    }
    builder_add_device(builder, (Device){NO_DEVICE, "CPU", fields.items, fields.count});
    vec_release(&fields);
    reading->has_machine = true;
}

static void read_rows(Reading *reading) {
    Json *json = reading->json;
    reading->has_list = true;
    json_enter(json, '[', "\"benchmarks\"");
    for (const cJSON *row; json_next_item(json) && (row = json_value(json));) {
        reading->is_foreign = !reading->has_rows && !reading->format->recognises(row);
        if (reading->is_foreign)
            return;
        reading->has_rows = true;
        reading->format->read_row(json, &reading->catalog, row);
    }
}

static void read_members(Reading *reading) {
    Json *json = reading->json;
    while (!reading->is_foreign && json_next_member(json)) {
        if (text_equal(json->key, "benchmarks") && json_peek(json) == '[')
            read_rows(reading);
        else if (text_equal(json->key, reading->format->machine) && !reading->has_machine)
            read_machine(reading, json_value(json));
        else
            json_value(json);
    }
}

static ReadOutcome conclude(Reading *reading) {
    Json *json = reading->json;
    if (reading->is_foreign)
        return READ_NOT_A_RESULT;
    if (!json_finish(json))
        return READ_FAILED;
    if (!reading->has_rows && !(reading->has_machine && reading->has_list))
        return READ_NOT_A_RESULT;
    if (!reading->catalog.benchmarks.count) {
        error_set(json->error, "a result with no measurements");
        return READ_FAILED;
    }
    if (!catalog_deliver(&reading->catalog, reading->builder, json->error))
        return READ_FAILED;
    if (reading->catalog.has_lone_time)
        reading->builder->result->lone_advice = reading->format->lone_advice;
    reading->builder->result->tool = reading->format->tool;
    return READ_DONE;
}

ReadOutcome flat_read(const FlatFormat *format, Json *json, Builder *builder) {
    if (json_peek(json) != '{')
        return READ_NOT_A_RESULT;
    Reading reading = {format, json, .builder = builder};
    json_enter(json, '{', "the file");
    read_members(&reading);
    ReadOutcome outcome = conclude(&reading);
    catalog_release(&reading.catalog);
    return outcome;
}
