#include "src/profile/command.h"

#include "core/base/text.h"
#include "core/kernels/roofline.h"

#include <string.h>
#include <zlib.h>

static void add_word(Strings *words, const char *word) {
    vec_push(words, mem_string(word));
}

// Without the duration there would be no time to compare.
static char *counter_list(const char *given) {
    Buf list = {0};
    if (!given) {
        roofline_default_counters(&list);
        return buf_take(&list);
    }
    char *fenced = string_printf(",%s,", given);
    bool has_duration = strstr(fenced, "," DURATION_COUNTER ",");
    free(fenced);
    return string_printf("%s%s", given, has_duration ? "" : "," DURATION_COUNTER);
}

// ncu expands macros such as %p in this path.
static char *export_path(const char *stem) {
    Buf path = {0};
    buf_add(&path, *stem == '-' ? "./" : "");
    for (; *stem; stem++)
        buf_add_repeated(&path, *stem, *stem == '%' ? 2 : 1);
    return buf_take(&path);
}

// A framework may start the program again, as a child, so ncu has to follow all processes.
static void add_profiler(Strings *words, const ProfileOptions *options, const char *ncu,
                         const char *stem) {
    const char *const start[] = {ncu, "--target-processes", "all", "--nvtx", "--metrics"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        add_word(words, start[i]);
    vec_push(words, counter_list(options->metrics));
    add_word(words, "--export");
    vec_push(words, export_path(stem));
    for (size_t i = 0; i < options->ncu_arguments.count; i++)
        add_word(words, options->ncu_arguments.items[i]);
}

static void add_program(Strings *words, const ProfileOptions *options, const char *path,
                        ExecutableKind kind, const char *stem) {
    add_word(words, path);
    if (kind == KIND_GOOGLE_BENCHMARK) {
        vec_push(words, string_printf("--benchmark_out=%s.json", stem));
        add_word(words, "--benchmark_out_format=json");
    } else if (kind == KIND_NVBENCH) {
        add_word(words, "--profile");
    }
    for (size_t i = 0; i < options->arguments.count; i++)
        add_word(words, options->arguments.items[i]);
}

static int launcher_length(const char *launcher) {
    size_t length = strlen(launcher);
    while (length && strchr(" \t\n", launcher[length - 1]))
        length--;
    return (int)length;
}

// The shell reads only the launcher. The rest reaches it as arguments.
Strings command_words(const ProfileOptions *options, const char *ncu, const Target *target,
                      const char *stem) {
    Strings words = {0};
    if (options->launcher) {
        add_word(&words, "/bin/sh");
        add_word(&words, "-c");
        vec_push(&words, string_printf("%.*s \"$@\"", launcher_length(options->launcher),
                                       options->launcher));
        add_word(&words, "launcher");
    }
    add_profiler(&words, options, ncu, stem);
    add_program(&words, options, target->path, target->kind, stem);
    vec_push(&words, NULL);
    return words;
}

void command_describe(const ProfileOptions *options, const char *ncu, const Target *target,
                      Buf *out) {
    Strings words = {0};
    add_profiler(&words, options, ncu, target->stem);
    add_program(&words, options, target->path, target->kind, target->stem);
    if (options->launcher) {
        char *launcher =
            text_printf_clean("%.*s ", launcher_length(options->launcher), options->launcher);
        buf_add(out, launcher);
        free(launcher);
    }
    buf_add(out, options->keep_aslr ? "" : "setarch -R ");
    for (size_t i = 0; i < words.count; i++) {
        buf_add(out, i ? " " : "");
        text_shell_quote(out, words.items[i]);
    }
    strings_release(&words);
}

uint32_t command_digest(const ProfileOptions *options, const Target *target) {
    Strings words = {0};
    add_profiler(&words, options, "", "");
    add_program(&words, options, "", target->kind, "");
    uLong digest = 0;
    for (size_t i = 0; i < words.count; i++)
        digest = crc32(digest, (const Bytef *)words.items[i], (uInt)strlen(words.items[i]) + 1);
    strings_release(&words);
    return (uint32_t)digest;
}
