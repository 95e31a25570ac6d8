// Short cuts between doubles and decimal text, for the usual numbers. Each is exact, so it gives
// what libc would; a property test holds them to that. False leaves the number to libc.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The whole text, as strtod reads it.
bool decimal_read(const char *text, double *value);

enum { DECIMAL_ROOM = 24 };
// As "%.*f" writes it, with up to 3 decimals. Returns the length, or 0.
size_t decimal_write(char text[DECIMAL_ROOM], double value, int decimals);
