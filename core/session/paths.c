// The mode of ordinary paths: each is a variant, or the only one holds them all.
#include "core/session/input_check.h"

static bool is_ready(const Comparison *comparison, size_t set) {
    const Variants *variants = &comparison->variants;
    return (!variants->file || set == variants->items[0].set) &&
           file_set_is_comparable(&comparison->inputs->files.items[set]);
}

static Label effect_of_unreadable(const Inputs *inputs, const FileSet *set, size_t source,
                                  const RunFile *file) {
    if (file->result)
        return (Label){" (so what it held before is shown)"};
    if (file_set_result(set, source))
        return (Label){" (so this run is left out)"};
    if (!file_set_has_result(set) || !inputs->sources.items[source].tree.is_folder)
        return (Label){""};
    const char *other = side_name(source ? REF : CMP);
    return label_printf(" (so %s's rows for this file are left out)",
                        inputs->sources.count > SIDE_COUNT ? "every variant" : other);
}

static void add_unreadable(const Comparison *comparison, size_t source, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    problems_add_all(problems, &inputs->sources.items[source].tree.problems);
    for (const FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        RunFiles runs = file_set_files(set, source);
        for (const RunFile *file = runs.items; file < vec_end(&runs); file++)
            if (run_file_is_unreadable(inputs, set, file))
                problems_add_error(problems, PROBLEM_UNREADABLE, file->path, file->message,
                                   effect_of_unreadable(inputs, set, source, file).text);
    }
}

static bool check_variant(const Comparison *comparison, size_t index, Error *error) {
    const Variant *variant = &comparison->variants.items[index];
    if (inputs_count_readable(comparison->inputs, variant->sources))
        return true;
    error_set(error, "nothing to compare: no readable result in %s", variant->path);
    return inputs_suggest_table(comparison, variant->source, "nvtui", error);
}

const Mode paths_mode = {inputs_open,  inputs_match_by_contents,   variants_of_paths,
                         is_ready,     comparison_gather_variants, add_unreadable,
                         check_variant};
