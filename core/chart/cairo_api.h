// cairo, loaded only when a picture is drawn. Linking it would load twenty libraries at every
// start.
#pragma once

#include "core/base/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

// clang-format off
#define CAIRO_FUNCTIONS(X)                                                                      \
    X(create) X(destroy) X(fill) X(image_surface_create) X(line_to)        \
    X(move_to) X(new_path) X(paint) X(pdf_surface_create_for_stream) X(rectangle) X(scale)      \
    X(select_font_face) X(set_dash) X(set_font_size) X(set_line_width) X(set_source_rgba)       \
    X(show_text) X(status) X(status_to_string) X(stroke) X(surface_destroy) X(surface_finish)   \
    X(surface_status) X(surface_write_to_png_stream) X(svg_surface_create_for_stream)           \
    X(text_extents)
// clang-format on

typedef struct {
#define X(name) __typeof__(cairo_##name) *name; // NOLINT(bugprone-macro-parentheses): a member
    CAIRO_FUNCTIONS(X)
#undef X
} CairoApi;

// The library then stays loaded.
bool cairo_api_load(CairoApi *api, Error *error);
