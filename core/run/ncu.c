#include "core/run/ncu.h"

#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/executable.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define HOW_TO_GET_IT \
    "it comes with the CUDA Toolkit, and alone from NVIDIA or as conda-forge's nsight-compute"

enum { EXPORT_TIMEOUT = 600 };

// npm-check-updates installs a program of the same name.
static bool is_profiler(const char *path) {
    char *target = executable_is_runnable(path) ? realpath(path, NULL) : NULL;
    bool found = target && !strstr(target, "/node_modules/");
    free(target);
    return found;
}

static char *find_under_variable(const char *name) {
    const char *root = getenv(name);
    Path path = path_in(root ? root : "", "bin/ncu");
    return root && *root && is_profiler(path.text) ? mem_string(path.text) : NULL;
}

// The last match, which is the newest version, and so the one that opens the most reports.
static char *find_by_pattern(const char *pattern) {
    glob_t matches = {0};
    char *found = NULL;
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = matches.gl_pathc; i > 0 && !found; i--)
            found =
                is_profiler(matches.gl_pathv[i - 1]) ? mem_string(matches.gl_pathv[i - 1]) : NULL;
    globfree(&matches);
    return found;
}

static char *search(void) {
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH"};
    static const char *const patterns[] = {
        "/usr/local/cuda/bin/ncu",
        "/opt/cuda/bin/ncu",
        "/opt/nvidia/nsight-compute/*/ncu",
        "/usr/local/NVIDIA-Nsight-Compute*/ncu",
        "/usr/local/cuda-[0-9][0-9]*/bin/ncu",
        "/opt/nvidia/hpc_sdk/Linux_*/*/compilers/bin/ncu",
    };
    char *found = executable_on_path("ncu", is_profiler);
    for (size_t i = 0; i < COUNT_OF(variables) && !found; i++)
        found = find_under_variable(variables[i]);
    for (size_t i = 0; i < COUNT_OF(patterns) && !found; i++)
        found = find_by_pattern(patterns[i]);
    return found;
}

char *ncu_find(const char *given, Error *error) {
    const char *named = given ? given : getenv(NCU_VARIABLE);
    bool is_named = named && *named;
    char *found = is_named ? executable_find(named, error) : search();
    if (!found && is_named)
        error_set(error, "cannot run Nsight Compute (ncu) as %s says: %s; " HOW_TO_GET_IT,
                  given ? "--ncu" : NCU_VARIABLE, error->text);
    else if (!found)
        error_set(error,
                  "Nsight Compute (ncu) is not on PATH or in the usual CUDA folders; " HOW_TO_GET_IT
                  ", and " NCU_VARIABLE " can name it");
    return found;
}

const char *ncu_report_suffix(const char *stem) {
    if (disk_has_data(path_with_suffix(stem, NCU_REPORT_SUFFIX).text))
        return NCU_REPORT_SUFFIX;
    return disk_has_data(path_with_suffix(stem, NCU_COMPRESSED_SUFFIX).text) ? NCU_COMPRESSED_SUFFIX
                                                                             : NULL;
}

bool ncu_first_error(const char *output, Error *error) {
    static const char mark[] = "==ERROR== ";
    const char *line = strstr(output, mark);
    if (line)
        error_set(error, "%.*s", (int)strcspn(line + strlen(mark), "\r\n"), line + strlen(mark));
    return line;
}

// The first line says only that it failed, and the second why.
static void explain(const char *output, const Error *why, Error *error) {
    Error first, second;
    if (!ncu_first_error(output, &first))
        error_set(error, "ncu --import %s", why->text);
    else if (ncu_first_error(strstr(output, "==ERROR==") + 1, &second))
        error_set(error, "ncu --import %s: %s %s", why->text, first.text, second.text);
    else
        error_set(error, "ncu --import %s: %s", why->text, first.text);
}

bool ncu_export(const char *ncu, const char *report, bool is_temporary,
                const Cancellation *cancellation, Buf *csv, Error *error) {
    Path path = path_printf("%s%s", *report == '-' ? "./" : "", report);
    Buf errors = {0};
    Process process = {
        .argv = WORDS(ncu, "--config-file", "off", "--import", path.text, "--csv", "--page", "raw",
                      "--print-units", "base"),
        .settings = WORDS("LC_ALL=C"),
        .output = csv,
        .listen = process_collect,
        .listener = &errors,
        .timeout = EXPORT_TIMEOUT,
        .cancellation = cancellation,
        .temporary_file = is_temporary ? report : NULL,
    };
    Error why;
    bool done = process_run(&process, &why).end == PROCESS_SUCCEEDED;
    if (!done)
        explain(buf_text(strstr(buf_text(csv), "==ERROR==") ? csv : &errors), &why, error);
    buf_release(&errors);
    return done;
}
