// The text files in which a folder of results can give its title, warnings about how it was
// measured, and the result of the bisection that led to it. Reports quote them, so one that is a
// symbolic link is never read: in a stranger's folder it could point to any file.
#pragma once

#include "core/model/problem.h"

#define TITLE_FILE "nvtui-title.txt"
#define WARNINGS_FILE "nvtui-warnings.txt"
#define BISECTION_FILE "nvtui-bisection.txt"
// A warning that has these words tells of a round that crashed, failed or timed out. They are part
// of the stored format of `nvtui against`.
#define FAILED_ROUND_WORDS ", but wrote results, which count"

// Owns its members. All zeros is a folder without such files.
typedef struct {
    char *title;       // such as a commit; or NULL
    char *bisection;   // which commit a bisection found, if the folder is its last step; or NULL
    Problems problems; // the warnings, and a PROBLEM_FAILED for each that tells of a failed round
    double timeout;    // the lowest that ended a round, in seconds; 0 if none did
} FolderNotes;

FolderNotes folder_notes_read(const char *folder);
void folder_notes_release(FolderNotes *notes);

// The non-empty lines of one such file, sanitised for display; none if it is absent. The caller
// releases them.
Strings folder_file_lines(const char *folder, const char *name);
