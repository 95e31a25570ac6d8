// A target aborts on a fault, which Criterion reports as a crash.
#include "core/base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"
#include "ui/terminal.h"

#include <glob.h>

Test(fuzz, every_kept_input_passes_its_target) {
    terminal_set_locale();
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        char *pattern = string_printf(SOURCE_DIR "/tests/fuzz/inputs/%s/*", target->name);
        glob_t found;
        cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "no inputs for %s", target->name);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            Bytes bytes;
            Error error;
            cr_assert(file_read(found.gl_pathv[i], &bytes, &error), "%s", error.text);
            target->run(bytes.data, bytes.length);
            free(bytes.data);
        }
        globfree(&found);
        free(pattern);
    }
}

Test(fuzz, a_seeded_monkey_leaves_the_explorer_true_to_its_view) {
    static const char letters[] = "jjjkhlgGnN/af+-cdtsSvbBLzZuwr?qoFpHCRxXmU\t  T=F64[]>2^(0.5i";
    terminal_set_locale();
    Random random = {10};
    for (int round = 0; round < 60; round++) {
        char steps[400];
        for (size_t i = 0; i < sizeof steps; i++)
            steps[i] = (char)random_below(&random, 256);
        for (size_t i = 0; i < sizeof steps; i += 2)
            if (random_real(&random) < 0.5)
                steps[i] = letters[random_below(&random, sizeof letters - 1)];
        monkey_run(steps, sizeof steps - random_below(&random, 8));
    }
}
