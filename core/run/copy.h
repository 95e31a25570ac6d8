// Copies that depend on nothing outside them. Every error names the path and the cause.
#pragma once

#include "core/base/error.h"

// `to` must not exist.
bool copy_file(const char *from, const char *to, Error *error);

// Makes `to`, which must not exist. A link becomes what it points to, unless that is nothing or a
// folder above it. Pipes and devices are left out.
bool copy_folder(const char *from, const char *to, Error *error);

// Replaces the symbolic and hard links in a folder in the same way, so that nothing that happens
// elsewhere changes it. The name of the folder with ".copy" added must be free.
bool copy_linked_files(const char *folder, Error *error);
