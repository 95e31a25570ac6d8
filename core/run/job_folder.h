// The folder of a job of `nvtui against`, and the rounds of results stored in it. A marker file
// says that nvtui may replace everything in the folder, gives the version of its layout, and holds
// the lock that keeps a second job out.
#pragma once

#include "core/run/disk.h"

// Owns its path and its lock.
typedef struct {
    char *path; // absolute and free of links; NULL unless claimed
    int lock;
} JobFolder;

// Makes the folder if need be, and hides it from git. Refuses one that holds anything else.
bool job_folder_claim(JobFolder *folder, const char *path, Error *error);
// Raises the layout's version to 2. Call it before storing a round's record, or a bisection's
// result.
bool job_folder_upgrade(const JobFolder *folder, Error *error);
void job_folder_release(JobFolder *folder);

// The finished rounds of one side: the folders SIDE/round-N, and the file SIDE.txt, which records
// the recipe that made them. Changes are ordered so that a job that is killed at any point never
// leaves a round beside the record of another recipe. It owns its strings.
typedef struct {
    char *folder, *record;
    char *recipe;    // the commit and the commands, as lines of text
    bool is_current; // what is stored was made by this recipe
} Rounds;

void rounds_init(Rounds *rounds, const char *place, const char *side, const char *recipe);
void rounds_release(Rounds *rounds);

// These two count only rounds that the current recipe made. Rounds are numbered from 1.
bool rounds_has(const Rounds *rounds, int number);
int rounds_count(const Rounds *rounds);
// The paths of the stored rounds in their order, whatever made them. The caller releases them.
Strings rounds_list(const Rounds *rounds);

// Prepares for rounds_add. Stored rounds of another recipe are deleted.
bool rounds_begin(Rounds *rounds, Error *error);
// Moves a folder of results into place, after rounds_begin.
bool rounds_add(Rounds *rounds, int number, const char *results, Error *error);
// Deletes the rounds after the first `count`.
bool rounds_truncate(const Rounds *rounds, size_t count, Error *error);
// These two fill `to`, which must have the same recipe and no rounds yet.
bool rounds_move(const Rounds *from, Rounds *to, Error *error);
bool rounds_copy(const Rounds *from, Rounds *to, Error *error);

// Replaces the symbolic and hard links in a folder of results by copies, so that nothing that
// happens elsewhere changes it. The name of the folder with ".copy" added must be free.
bool copy_linked_files(const char *folder, Error *error);
