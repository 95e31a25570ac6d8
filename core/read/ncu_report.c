#include "core/read/ncu_report.h"

#include "core/base/text.h"
#include "core/load/contents.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char MAGIC[] = "NVR"; // with its NUL

// How the CSV beside a report stands to it.
typedef enum { EXPORT_ABSENT, EXPORT_STALE, EXPORT_OLDER, EXPORT_NEWER, EXPORT_CURRENT } Export;

size_t ncu_report_stem_length(const char *name) {
    static const char *const suffixes[] = {NCU_REPORT_SUFFIX, NCU_REPORT_SUFFIX "z",
                                           NCU_REPORT_SUFFIX ".gz", ".nsight-cuprof-report"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(name, suffixes[i]))
            return strlen(name) - strlen(suffixes[i]);
    return strlen(name);
}

size_t ncu_stem_length(const char *name) {
    if (!is_named_csv(name))
        return ncu_report_stem_length(name);
    return strlen(name) - strlen(tolower(name[strlen(name) - 1]) == 'z' ? ".csv.gz" : ".csv");
}

bool ncu_is_report(const char *bytes, size_t length) {
    return length >= sizeof MAGIC && memcmp(bytes, MAGIC, sizeof MAGIC) == 0;
}

bool ncu_is_report_file(const char *path) {
    char head[sizeof MAGIC];
    int fd = file_is_rereadable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    ssize_t count = fd_read(fd, head, sizeof head);
    close(fd);
    return count > 0 && (ncu_is_report(head, (size_t)count) ||
                         (path[ncu_report_stem_length(path)] && !text_ends_with(path, ".gz")));
}

static Export judge_export(const char *stem, const char *report, const char *csv) {
    struct stat report_info, csv_info;
    if (stat(csv, &csv_info) != 0 || !S_ISREG(csv_info.st_mode))
        return EXPORT_ABSENT;
    Origin origin;
    bool is_recorded =
        origin_read(&origin, stem) && fingerprint_matches(origin.csv, fingerprint_file(csv));
    origin_release(&origin);
    if (is_recorded)
        return fingerprint_matches(origin.report, fingerprint_file(report)) ? EXPORT_CURRENT
                                                                            : EXPORT_STALE;
    return stat(report, &report_info) == 0 && csv_info.st_mtime < report_info.st_mtime
               ? EXPORT_OLDER
               : EXPORT_NEWER;
}

// `name` is what messages call the report.
static ReadOutcome import(const char *name, const char *report, Result **result, Error *error) {
    Buf csv = {0};
    ReadOutcome outcome = READ_FAILED;
    char *ncu = ncu_find(NULL, error);
    if (!ncu || !ncu_export(ncu, report, (Overseer){0}, &csv, error))
        error_set(error, "%s: %s", name, error->text);
    else if (!strstr(buf_text(&csv), "Kernel Name"))
        error_set(error, "%s: ncu --import found no kernels in it", name);
    else
        outcome = read_result_text(name, buf_text(&csv), csv.length, result, error);
    buf_release(&csv);
    free(ncu);
    return outcome == READ_DONE ? READ_DONE : READ_FAILED;
}

// The error says why the report itself could not be read.
static ReadOutcome fall_back(const char *csv, Export export, Result **result, Error *error) {
    Error own;
    if (export == EXPORT_ABSENT)
        error_set(error, "%s; and there is no %s to read instead", error->text, csv);
    else if (export == EXPORT_STALE)
        error_set(error, "%s; and %s is the export of another report", error->text, csv);
    else if (read_export_file(csv, result, &own) != READ_DONE)
        error_set(error, "%s; and %s", error->text, own.text);
    if (*result && export == EXPORT_OLDER)
        vec_push(&(*result)->warnings,
                 text_printf_clean("%s is older than its report and may be stale, but is read in "
                                   "its place: %s",
                                   csv, error->text));
    else if (*result && strstr(error->text, "ncu --import"))
        vec_push(&(*result)->warnings,
                 text_printf_clean("%s is read in place of its report: %s", csv, error->text));
    return *result ? READ_DONE : READ_FAILED;
}

static char *export_beside(const char *stem) {
    char *packed = string_printf("%s.csv.gz", stem), *plain = string_printf("%s.csv", stem);
    bool is_packed = access(plain, F_OK) != 0 && access(packed, F_OK) == 0;
    free(is_packed ? plain : packed);
    return is_packed ? packed : plain;
}

ReadOutcome ncu_report_read(const char *path, Result **result, Error *error) {
    char *stem = string_printf("%.*s", (int)ncu_report_stem_length(path), path);
    char *csv = export_beside(stem);
    Export export = judge_export(stem, path, csv);
    ReadOutcome outcome = export == EXPORT_CURRENT ? read_export_file(csv, result, error)
                                                   : import(path, path, result, error);
    if (outcome != READ_DONE && export != EXPORT_CURRENT)
        outcome = fall_back(csv, export, result, error);
    free(csv);
    free(stem);
    return outcome;
}

ReadOutcome ncu_report_read_bytes(const char *path, const Bytes *bytes, Result **result,
                                  Error *error) {
    const char *folder = getenv("TMPDIR");
    char *copy = path_join(folder && *folder ? folder : "/tmp", "nvtui-XXXXXX" NCU_REPORT_SUFFIX);
    int fd = mkstemps(copy, (int)strlen(NCU_REPORT_SUFFIX));
    ReadOutcome outcome = READ_FAILED;
    if (fd >= 0 && fd_write(fd, bytes->data, bytes->length))
        outcome = import(path, copy, result, error);
    else
        error_set(error, "%s: cannot copy it to %s for ncu: %s", path, copy, strerror(errno));
    if (fd >= 0) {
        close(fd);
        unlink(copy);
    }
    free(copy);
    return outcome;
}

void ncu_check_export(Result *result) {
    const char *csv = result->path;
    char *stem = string_printf("%.*s", (int)ncu_stem_length(csv), csv);
    char *report = string_printf("%s" NCU_REPORT_SUFFIX, stem);
    if (access(report, F_OK) == 0 && judge_export(stem, report, csv) == EXPORT_STALE)
        vec_push(
            &result->warnings,
            text_printf_clean("%s is stale: %s has changed since it was exported", csv, report));
    free(report);
    free(stem);
}
