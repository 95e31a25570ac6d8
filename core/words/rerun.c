#include "core/words/rerun.h"

#include "core/base/text.h"
#include "core/run/subset.h"

// Beyond this many, a command names whole benchmarks or the whole program.
enum { MOST_NAMED_ROWS = 12 };

static bool exists(char *path) {
    struct stat info;
    bool found = lstat(path, &info) == 0;
    free(path);
    return found;
}

// Whether an output name would overwrite a file, in the current folder or beside the results: the
// user may run the command in either.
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

static Label free_output_name(const Group *group) {
    Label name = {"nvtui-rerun.json"};
    for (int attempt = 2; is_taken(group, name.text); attempt++)
        name = label_printf("nvtui-rerun-%d.json", attempt);
    return name;
}

// Google Benchmark records no options, but the number of repetitions shows in the result.
static void add_repetitions(const Row *row, Side side, Strings *words) {
    double count = metric_stat(row->metrics[side], STAT_SAMPLES);
    if (count > 1)
        vec_push(words, string_printf("--benchmark_repetitions=%.0f", count));
}

static Side measured_side(const Row *row) {
    return row->states[CMP] ? CMP : REF;
}

static StateAsRead state_as_read(const Row *row) {
    return row_state_as_read(row, row_state_run(row, measured_side(row)));
}

const Result *rerun_result(const Row *row) {
    return state_as_read(row).result;
}

// `words` has the program already.
static bool add_options(const Row *const *rows, size_t count, Strings *words, Error *error) {
    const Result *result = rerun_result(rows[0]);
    Subset subset = {result, .option_count = result->argv.count ? result->argv.count - 1 : 0};
    subset.options = subset.option_count ? result->argv.items + 1 : NULL;
    for (size_t i = 0; i < count; i++) {
        StateAsRead read = state_as_read(rows[i]);
        if (count <= MOST_NAMED_ROWS)
            vec_push(&subset.items, (SubsetItem){read.benchmark, read.state});
        else if (!subset.items.count || vec_last(&subset.items)->benchmark != read.benchmark)
            vec_push(&subset.items, (SubsetItem){read.benchmark, NULL});
    }
    add_output_options(result->tool, free_output_name(rows[0]->group).text, words);
    if (result->tool == TOOL_GOOGLE_BENCHMARK)
        add_repetitions(rows[0], measured_side(rows[0]), words);
    bool done = (result->tool == TOOL_GOOGLE_BENCHMARK && count > MOST_NAMED_ROWS) ||
                subset_options(&subset, SUBSET_ANY_BUILD, words, error);
    vec_release(&subset.items);
    return done;
}

// Releases the words.
static void add_words(Strings *words, Buf *out) {
    if (words->count && text_ends_with(words->items[0], ".py"))
        buf_add(out, "python3 ");
    for (size_t i = 0; i < words->count; i++) {
        buf_add(out, i ? " " : "");
        text_shell_quote(out, words->items[i]);
    }
    strings_release(words);
}

bool rerun_command(const Row *const *rows, size_t count, Buf *out, Error *error) {
    const Result *result = rerun_result(rows[0]);
    if (!result->argv.count)
        return fail(error, "%s records no command line", result->path);
    Strings words = {0};
    vec_push(&words, mem_string(result->argv.items[0]));
    bool done = add_options(rows, count, &words, error);
    if (!done)
        strings_release(&words);
    add_words(&words, out);
    return done;
}

static void add_pytest_words(const Row *const *rows, size_t count, Strings *words) {
    vec_push(words, mem_string("pytest"));
    vec_push(words, string_printf("--benchmark-json=%s", free_output_name(rows[0]->group).text));
    for (size_t i = 0; i < count && count <= MOST_NAMED_ROWS; i++) {
        StateAsRead read = state_as_read(rows[i]);
        const AxisValue *id = state_value(read.state, 0);
        if (id && text_equal(read.benchmark->axes[0].name, "id"))
            vec_push(words, string_printf("%s[%s]", read.benchmark->name, id->text));
        else
            vec_push(words, mem_string(read.benchmark->name));
    }
}

static bool add_public_words(const Row *const *rows, size_t count, Strings *words) {
    const Result *result = rerun_result(rows[0]);
    if (result->tool == TOOL_PYTEST_BENCHMARK) {
        add_pytest_words(rows, count, words);
        return true;
    }
    const char *program = result->argv.count ? result->argv.items[0] : "PROGRAM";
    vec_push(words,
             *program == '/' ? string_printf("./%s", path_name(program)) : mem_string(program));
    return (result->tool == TOOL_NVBENCH || result->tool == TOOL_OLD_NVBENCH ||
            result->tool == TOOL_GOOGLE_BENCHMARK) &&
           add_options(rows, count, words, &(Error){0});
}

void rerun_command_in_public(const Row *const *rows, size_t count, Buf *out) {
    Strings words = {0};
    Buf command = {0}, hidden = {0};
    if (rerun_result(rows[0])->tool == TOOL_NSIGHT_COMPUTE)
        buf_add(&command, "nvtui profile --out FOLDER PROGRAM");
    else if (add_public_words(rows, count, &words))
        add_words(&words, &command);
    else
        buf_add(&command, "nvtui against BASE --run COMMAND");
    text_hide_paths(&hidden, buf_text(&command), NULL, 0);
    text_sanitize(out, buf_text(&hidden));
    strings_release(&words);
    buf_release(&command);
    buf_release(&hidden);
}
