// Stand-ins for the explorer's glyphs, for terminals without UTF-8.
#pragma once

#include <stdint.h>

// '?' for a character that has none.
char ascii_for(uint32_t character);
