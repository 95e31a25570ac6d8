// The fuzz targets. libFuzzer drives them through main.c, and the unit tests replay the files in
// inputs/NAME through them. A target aborts on a fault.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    void (*run)(const char *text, size_t length); // the text has a NUL after it
} FuzzTarget;

// Ends with one that has no name.
extern const FuzzTarget fuzz_targets[];

// Two bytes are a step: a key, then a size of screen and a place for the mouse.
void monkey_run(const char *steps, size_t length);
