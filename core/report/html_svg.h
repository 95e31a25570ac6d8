// A chart as an <svg> element of a page. Its text is text, it has no ids, and its colours are CSS
// variables, so that one copy serves in light and dark. The functions append to the caller's
// buffer.
#pragma once

#include "core/chart/picture.h"

// Text for an element or for an attribute in double quotes.
void html_escape(Buf *out, const char *text);
// Declares the variables, such as --i5 for ink 5.
void html_svg_declare_inks(bool dark, Buf *out);
// `name` is what a screen reader says. Fails, adding nothing, if cairo cannot be had.
bool html_svg(const Figure *figure, const char *name, Buf *out, Error *error);
