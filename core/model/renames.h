// What --alias and --ignore-axis ask for. They are applied to every source as it is loaded, so
// matching, filters and reports all see the new names.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/model/result.h"

typedef struct {
    const char *from; // a file, benchmark, axis or value; a value may be written AXIS:VALUE
    const char *to;   // NULL drops the axis `from`
    bool may_be_idle; // no warning is due if it renames nothing, as for one from a config file
} Rename;

// All zeros is none. It borrows from an arena. Of two renames of one name, the later counts, and a
// new name is not renamed again.
typedef struct {
    const Rename *items;
    size_t count;
} Renames;

// Both copy their strings into the arena. The spec is "OLD=NEW", where `\=` is an equals sign in
// OLD.
void renames_add(Renames *renames, Rename rename, Arena *arena);
bool renames_add_alias(Renames *renames, const char *spec, Arena *arena, Error *error);
// Whether --ignore-axis has the last word on an axis.
bool renames_drop_axis(const Renames *renames, const char *axis);
// Adds the option that asks for the rename, quoted for a shell.
void rename_describe(const Rename *rename, Buf *out);

// A file's relative path after the renames, which may also name a folder at its start. The caller
// frees it. Sets the flag, among one for each rename, of the one that applied.
char *renames_apply_to_file(const Renames *renames, const char *path, bool *applied);
// A renamed copy of a result and of the runs appended to it. The caller owns the reference.
Result *renames_apply(const Renames *renames, const Result *result);
// The same, but it takes the caller's reference, which may be NULL. With no renames it returns
// that.
Result *renames_replace(const Renames *renames, Result *result);
