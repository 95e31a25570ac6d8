// Google Benchmark's JSON. The rows of one run are its repetitions, then their aggregates.
#include "core/read/gbench.h"

#include "core/base/text.h"
#include "core/read/catalog.h"
#include "core/read/reader.h"

#include <ctype.h>
#include <string.h>

Stat gbench_aggregate_stat(const char *aggregate) {
    static const struct {
        const char *name;
        Stat stat;
    } aggregates[] = {
        {"mean", STAT_MEAN},         {"median", STAT_MEDIAN}, {"stddev", STAT_STDEV},
        {"cv", STAT_STDEV_RELATIVE}, {"min", STAT_MIN},       {"max", STAT_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(aggregates); i++)
        if (text_equal(aggregate, aggregates[i].name))
            return aggregates[i].stat;
    return STAT_VALUE;
}

bool gbench_is_complexity(const char *aggregate) {
    return text_equal(aggregate, "BigO") || text_equal(aggregate, "RMS");
}

// Cuts the next part off a name, at a slash that is not inside a template's brackets.
// A '<' after the name's last '>' opens none.
static char *next_part(char **rest, const char *last_closing) {
    char *part = *rest, *at = part;
    for (int depth = 0; *at && (*at != '/' || depth > 0); at++)
        depth += (*at == '<' && last_closing && at < last_closing) - (*at == '>' && depth > 0);
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return part;
}

static bool is_timing_mode(const char *part) {
    return text_is_among(part, (const char *[]){"real_time", "manual_time", "process_time", NULL});
}

static ValueKind kind_of(const char *text) {
    int64_t integer;
    double real;
    bool is_real = (isdigit((unsigned char)*text) || *text == '-') && parse_real(text, &real);
    return parse_integer(text, &integer) ? VALUE_INTEGER : is_real ? VALUE_REAL : VALUE_TEXT;
}

// The colon of "threads:2"; NULL for "cub::Sum".
static char *naming_colon(char *part) {
    char *colon = strrchr(part, ':');
    return colon && colon > part && kind_of(colon + 1) != VALUE_TEXT ? colon : NULL;
}

static void add_argument(Catalog *catalog, CatalogState *state, char *part, size_t position,
                         Map *used) {
    static const char *const settings[] = {"iterations", "min_time", "min_warmup_time", "repeats",
                                           NULL};
    char *colon = naming_colon(part);
    if (colon)
        *colon = '\0';
    Label unnamed = label_printf("arg%zu", position);
    const char *name = colon ? part : is_timing_mode(part) ? "timing" : unnamed.text;
    const char *value = colon ? colon + 1 : part;
    // Two arguments of one name are still two axes.
    char *unique =
        map_claim(used, name) ? mem_string(name) : string_printf("%s %zu", name, position);
    catalog_set_axis(catalog, state, unique, kind_of(value), value,
                     text_is_among(name, settings) ? AXIS_SETTING : AXIS_IDENTIFYING);
    free(unique);
}

// The name runs up to the first argument: "Fixture/Sort/8/threads:2" is a state of "Fixture/Sort".
static CatalogState *add_state(Catalog *catalog, const char *run, const char *key) {
    char *copy = mem_string(run), *rest = copy, *part = NULL;
    const char *last_closing = strrchr(copy, '>');
    next_part(&rest, last_closing);
    while (rest) {
        part = next_part(&rest, last_closing);
        if (kind_of(part) == VALUE_INTEGER || naming_colon(part) || is_timing_mode(part))
            break;
        part[-1] = '/';
        part = NULL;
    }
    CatalogState *state = catalog_add(catalog, copy, key);
    Map used = {0};
    for (size_t position = 0; part && position <= AXIS_LIMIT; position++) {
        add_argument(catalog, state, part, position, &used);
        part = rest ? next_part(&rest, last_closing) : NULL;
    }
    map_release(&used);
    free(copy);
    return state;
}

static int index_of(const cJSON *row, const char *name) {
    const cJSON *index = json_member(row, name);
    return cJSON_IsNumber(index) ? index->valueint : 0;
}

// Two benchmarks may be registered under one name, and then only their indices tell them apart.
// Under random interleaving the order of their rows does not.
static CatalogState *state_of(Catalog *catalog, const cJSON *row, const char *run) {
    int family = index_of(row, "family_index"),
        instance = index_of(row, "per_family_instance_index");
    char *key = string_printf("%d %d %s", family, instance, run);
    CatalogState *state = catalog_find(catalog, key);
    if (!state) {
        state = add_state(catalog, run, key);
        catalog_rank_duplicate(catalog, state, run, ldexp(family, 32) + instance);
    }
    free(key);
    return state;
}

typedef struct {
    char *run;             // owned
    const char *aggregate; // NULL for a repetition
    Stat stat;             // STAT_VALUE for an aggregate of the user's own
} Role;

// Old files have no run_type, and mark an aggregate only by the end of its name.
static Role role_of(const cJSON *row, const char *name) {
    const char *type = json_string(row, "run_type"), *run = json_string(row, "run_name");
    const char *suffix = strrchr(name, '_');
    Role role = {.aggregate =
                     text_equal(type, "iteration") ? NULL : json_string(row, "aggregate_name")};
    if (!role.aggregate && suffix && !text_equal(type, "iteration")) {
        Stat stat = gbench_aggregate_stat(suffix + 1);
        bool is_users = !type && (stat == STAT_MIN || stat == STAT_MAX);
        bool is_known = stat != STAT_VALUE || gbench_is_complexity(suffix + 1);
        role.aggregate = is_known && !is_users ? suffix + 1 : NULL;
    }
    role.stat = gbench_aggregate_stat(role.aggregate);
    bool has_suffix = suffix && text_equal(suffix + 1, role.aggregate);
    role.run = run ? mem_string(run)
                   : string_printf(
                         "%.*s", (int)(has_suffix ? (size_t)(suffix - name) : strlen(name)), name);
    return role;
}

static MetricInfo info_for(const char *name) {
    static const MetricInfo known[] = {
        {"real_time", "real_time", 1, UNIT_SECONDS, .direction = LESS_IS_BETTER},
        {"cpu_time", "cpu", 0, UNIT_SECONDS, .direction = LESS_IS_BETTER},
        {"bytes_per_second", "bandwidth", 0, UNIT_BYTES_PER_SECOND, .direction = MORE_IS_BETTER},
        {"items_per_second", "throughput", 0, UNIT_ITEMS_PER_SECOND, .direction = MORE_IS_BETTER},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_equal(name, known[i].name))
            return known[i];
    return (MetricInfo){.name = name};
}

static void record(Catalog *catalog, CatalogState *state, const Role *role, MetricInfo info,
                   double value) {
    if (!role->aggregate) {
        vec_push(&catalog_measure(catalog, state, info)->samples, value);
    } else if (role->stat != STAT_VALUE) {
        measure_set(catalog_measure(catalog, state, info), role->stat, value);
    } else {
        char *name = string_printf("%s:%s", info.name, role->aggregate);
        measure_set(catalog_measure(catalog, state, (MetricInfo){.name = name}), STAT_VALUE, value);
        free(name);
    }
}

static void read_figures(Catalog *catalog, CatalogState *state, const cJSON *row, const Role *role,
                         double per_second) {
    static const char *const bookkeeping[] = {"family_index",
                                              "per_family_instance_index",
                                              "repetitions",
                                              "repetition_index",
                                              "threads",
                                              "iterations",
                                              NULL};
    bool is_ratio = role->stat == STAT_STDEV_RELATIVE ||
                    text_equal(json_string(row, "aggregate_unit"), "percentage");
    double value, repetitions;
    for (const cJSON *member = row->child; member; member = member->next) {
        MetricInfo info = info_for(member->string);
        if (json_number(member, &value) && !text_is_among(member->string, bookkeeping) &&
            (info.unit || !cJSON_IsString(member)))
            record(catalog, state, role, info,
                   info.unit == UNIT_SECONDS && !is_ratio ? value / per_second : value);
    }
    if (!role->aggregate && !json_number(json_member(row, "real_time"), &value))
        catalog_measure(catalog, state, info_for("real_time"))->gaps++;
    if (role->stat == STAT_MEAN && json_number(json_member(row, "repetitions"), &repetitions) &&
        repetitions > 1)
        measure_set(catalog_measure(catalog, state, info_for("real_time")), STAT_SAMPLES,
                    repetitions);
}

// How many of the row's unit make a second; 0 for a unit that is not known.
static double unit_per_second(const cJSON *row) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    const char *unit = json_string(row, "time_unit");
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(unit ? unit : "ns", units[i]))
            return pow(1000, (double)i);
    return 0;
}

static bool read_row(Json *json, Catalog *catalog, const cJSON *row) {
    const char *name = json_string(row, "name");
    if (!name)
        return json_fail(json, "a row has no name");
    double per_second = unit_per_second(row);
    if (per_second == 0)
        return json_fail(json, "unknown time_unit '%.20s'", json_string(row, "time_unit"));
    Role role = role_of(row, name);
    if (!gbench_is_complexity(role.aggregate)) {
        CatalogState *state = state_of(catalog, row, role.run);
        catalog_set_label(catalog, state, json_string(row, "label"));
        if (cJSON_IsTrue(json_member(row, "error_occurred")))
            catalog_skip(catalog, state, json_string(row, "error_message"), true);
        else if (cJSON_IsTrue(json_member(row, "skipped")))
            catalog_skip(catalog, state, json_string(row, "skip_message"), false);
        else
            read_figures(catalog, state, row, &role, per_second);
    }
    free(role.run);
    return true;
}

static bool recognises(const cJSON *row) {
    return json_member(row, "real_time") || json_member(row, "cpu_time") ||
           json_member(row, "run_type") || json_member(row, "error_occurred") ||
           json_member(row, "time_unit");
}

ReadOutcome gbench_read(Json *json, Builder *builder) {
    static const char *const fields[] = {"num_cpus", "cpu_scaling_enabled", "library_build_type",
                                         NULL};
    static const FlatFormat format = {
        TOOL_GOOGLE_BENCHMARK,
        "context",
        fields,
        "a single repetition has no spread to judge by; add --benchmark_repetitions=10",
        recognises,
        read_row};
    return flat_read(&format, json, builder);
}
