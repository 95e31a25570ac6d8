#include "core/read/nvbench_old.h"

#include "core/base/text.h"

const cJSON *first_entry(const cJSON *collection) {
    return collection && (collection->type & (cJSON_Array | cJSON_Object)) ? collection->child
                                                                           : NULL;
}

const char *entry_name(const cJSON *entry) {
    return entry->string ? entry->string : json_string(entry, "name");
}

const char *old_summary_tag(const char *name) {
    static const char *const tags[][2] = {
        {"Number of Samples (Cold)", "nv/cold/sample_size"},
        {"Average CPU Time (Cold)", "nv/cold/time/cpu/mean"},
        {"CPU Relative Standard Deviation (Cold)", "nv/cold/time/cpu/stdev/relative"},
        {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
        {"GPU Relative Standard Deviation (Cold)", "nv/cold/time/gpu/stdev/relative"},
        {"Element Throughput", "nv/cold/bw/item_rate"},
        {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
        {"Percent Peak Global Memory Throughput", "nv/cold/bw/global/utilization"},
        {"Number of Samples (Batch)", "nv/batch/sample_size"},
        {"Average GPU Time (Batch)", "nv/batch/time/gpu/mean"},
    };
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (text_equal(name, tags[i][0]))
            return tags[i][1];
    return name;
}

const cJSON *old_summary_fields(const cJSON *summary, const char **hint) {
    const cJSON *list = json_member(summary, "values");
    const cJSON *fields = first_entry(cJSON_IsArray(list) ? list
                                      : summary->string   ? summary
                                                          : NULL);
    *hint = NULL;
    for (const cJSON *field = fields; field; field = field->next)
        if (text_equal(entry_name(field), "hint"))
            *hint = json_string(field, "value");
    return fields;
}

bool old_field_is_label(const char *name) {
    static const char *const labels[] = {"hint", "name", "short_name", "description", "hide"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal(name, labels[i]))
            return true;
    return false;
}

// By the time that summaries were keyed by name, fractions had come in.
bool old_state_is_in_percent(const cJSON *state) {
    double target;
    return cJSON_IsArray(json_member(state, "summaries")) &&
           json_number(json_member(state, "max_noise"), &target) && target >= 0.1;
}
