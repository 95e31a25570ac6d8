// libFuzzer's entry points. NVTUI_FUZZ names the target.
#include "core/base/text.h"
#include "tests/fuzz/targets.h"
#include "ui/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const FuzzTarget *target;

_Noreturn void on_out_of_memory(void) {
    abort();
}

// NOLINTNEXTLINE(misc-unused-parameters): libFuzzer's signature
int LLVMFuzzerInitialize(__attribute__((unused)) int *argc, __attribute__((unused)) char ***argv) {
    terminal_set_locale();
    for (target = fuzz_targets; target->name; target++)
        if (text_equal(target->name, getenv("NVTUI_FUZZ")))
            return 0;
    fputs("set NVTUI_FUZZ to the name of a folder in tests/fuzz/inputs\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(mem_zeroed(size + 1, 1), data, size);
    target->run(text, size);
    free(text);
    return 0;
}
