#include "core/load/folder_notes.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/process.h"

Strings folder_file_lines(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    char *text = file_is_rereadable(path) && !disk_has_link(path) ? disk_read_text(path) : NULL;
    Strings lines = {0};
    for (char *rest = text; rest;) {
        const char *line = strsep(&rest, "\r\n");
        if (*line)
            vec_push(&lines, text_printf_clean("%s", line));
    }
    free(text);
    free(path);
    return lines;
}

static Strings read_lines(FolderNotes *notes, const char *folder, const char *name,
                          ProblemKind if_link) {
    char *path = path_join(folder, name);
    if (disk_has_link(path))
        problems_add(&notes->problems, if_link, path, "it is a symbolic link, so it is not read");
    free(path);
    return folder_file_lines(folder, name);
}

static char *read_first_line(FolderNotes *notes, const char *folder, const char *name) {
    Strings lines = read_lines(notes, folder, name, PROBLEM_WARNING);
    char *line = lines.count ? mem_string(lines.items[0]) : NULL;
    strings_release(&lines);
    return line;
}

static void parse_warning(FolderNotes *notes, const char *line) {
    problems_add(&notes->problems, PROBLEM_WARNING, NULL, "%s", line);
    const char *end = strstr(line, FAILED_ROUND_WORDS), *timed_out = strstr(line, TIMED_OUT_WORDS);
    if (!end)
        return;
    problems_add(&notes->problems, PROBLEM_FAILED, NULL, "%.*s", (int)(end - line), line);
    double timeout = timed_out ? strtod(timed_out + strlen(TIMED_OUT_WORDS), NULL) : 0;
    if (timeout > 0 && (notes->timeout == 0 || timeout < notes->timeout))
        notes->timeout = timeout;
}

// Warnings that cannot be read may have told of a crash.
FolderNotes folder_notes_read(const char *folder) {
    FolderNotes notes = {0};
    notes.title = read_first_line(&notes, folder, TITLE_FILE);
    notes.bisection = read_first_line(&notes, folder, BISECTION_FILE);
    Strings warnings = read_lines(&notes, folder, WARNINGS_FILE, PROBLEM_UNREADABLE);
    for (size_t i = 0; i < warnings.count; i++)
        parse_warning(&notes, warnings.items[i]);
    strings_release(&warnings);
    return notes;
}

void folder_notes_release(FolderNotes *notes) {
    free(notes->title);
    free(notes->bisection);
    problems_release(&notes->problems);
}
