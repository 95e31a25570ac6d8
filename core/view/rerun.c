#include "core/view/rerun.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"

#include <string.h>

// Each takes one value.
static bool is_replaced(const char *word) {
    static const char *const options[] = {"--json", "--jsonbin", "--csv",    "--markdown",
                                          "--md",   "-d",        "--device", "--devices",
                                          "-a",     "--axis"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (text_equal(word, options[i]))
            return true;
    return false;
}

static void add_word(Buf *out, const char *word) {
    buf_add_char(out, ' ');
    text_shell_quote(out, word);
}

// NVBench applies an option to the benchmark last named before it, or to all if none was.
// Adds those of one benchmark, which may be named by its index, or with NULL those for all.
static void add_kept_options(const Result *result, const Benchmark *benchmark, Buf *out) {
    bool in_scope = !benchmark;
    for (size_t i = 1; i < result->argv.count; i++) {
        const char *word = result->argv.items[i];
        if (text_equal(word, "-b") || text_equal(word, "--benchmark")) {
            const char *named = ++i < result->argv.count ? result->argv.items[i] : "";
            int64_t index;
            in_scope =
                benchmark &&
                (text_equal(named, benchmark->name) ||
                 (parse_integer(named, &index) && (result->benchmarks.count == 1 ||
                                                   index == benchmark - result->benchmarks.items)));
        } else if (is_replaced(word)) {
            i++;
        } else if (in_scope) {
            add_word(out, word);
        }
    }
}

static void add_axis_values(const Benchmark *benchmark, const State *state, Buf *out) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const AxisValue *value = state_value(state, i);
        if (!value)
            continue;
        bool is_power = value->kind == VALUE_INTEGER && text_starts_with(value->label, "2^");
        char *spec = string_printf("%s%s=%s", benchmark->axes[i].name, is_power ? "[pow2]" : "",
                                   is_power ? value->label + 2 : value->text);
        add_word(out, "-a");
        add_word(out, spec);
        free(spec);
    }
}

static bool exists(char *path) {
    struct stat info;
    bool found = lstat(path, &info) == 0;
    free(path);
    return found;
}

// The command may be run here, or where the results are.
static bool is_taken(const Group *group, const char *name) {
    bool taken = exists(mem_string(name));
    for (Side side = 0; side < SIDE_COUNT && !taken; side++) {
        const char *path = group->results[side] ? group->results[side]->path : NULL;
        taken =
            path && (text_equal(path_name(path), name) ||
                     exists(string_printf("%.*s%s", (int)(path_name(path) - path), path, name)));
    }
    return taken;
}

static void add_output(const Group *group, Buf *out) {
    Label name = {"nvtui-rerun.json"};
    for (int attempt = 2; is_taken(group, name.text); attempt++)
        name = label_printf("nvtui-rerun-%d.json", attempt);
    buf_printf(out, " --jsonbin %s", name.text);
}

bool rerun_command(const Row *row, Buf *out, Error *error) {
    Side side = row->states[CMP] ? CMP : REF;
    const Result *result = row->group->results[side];
    const Benchmark *benchmark = row->group->benchmarks[side];
    if (!result->argv.count)
        return fail(error, "%s records no command line", result->path);
    if (text_ends_with(result->argv.items[0], ".py"))
        buf_add(out, "python3 ");
    text_shell_quote(out, result->argv.items[0]);
    add_output(row->group, out);
    add_kept_options(result, NULL, out);
    add_word(out, "-b");
    add_word(out, benchmark->name);
    add_kept_options(result, benchmark, out);
    if (row->states[side]->device != NO_DEVICE)
        buf_printf(out, " -d %d", row->states[side]->device);
    add_axis_values(benchmark, row->states[side], out);
    return true;
}
