#include "core/chart/picture.h"

#include <string.h>
#include <strings.h>

typedef enum { PNG, SVG, PDF, NOT_A_PICTURE } Kind;

static Kind kind_of(const char *path) {
    static const char *const extensions[] = {".png", ".svg", ".pdf"};
    const char *dot = strrchr(path, '.');
    Kind kind = PNG;
    while (kind < NOT_A_PICTURE && !(dot && strcasecmp(dot, extensions[kind]) == 0))
        kind++;
    return kind;
}

bool picture_is_named(const char *path) {
    return kind_of(path) != NOT_A_PICTURE;
}

#ifdef NVTUI_CAIRO_NAME
#include "core/chart/cairo_canvas.h"

static cairo_status_t collect(void *out, const unsigned char *bytes, unsigned length) {
    buf_add_bytes(out, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t render(const CairoApi *api, const Figure *figure, Kind kind, bool dark,
                             Buf *out) {
    int width = figure->width * CELL_WIDTH + 2 * MARGIN_X;
    int height = figure->height * CELL_HEIGHT + 2 * MARGIN_Y;
    int density = kind == PNG && figure->height <= 200 ? 2 : 1; // tall ones are large enough
    cairo_surface_t *surface =
        kind == PNG
            ? api->image_surface_create(CAIRO_FORMAT_RGB24, width * density, height * density)
        : kind == SVG ? api->svg_surface_create_for_stream(collect, out, width, height)
                      : api->pdf_surface_create_for_stream(collect, out, width, height);
    cairo_t *context = api->create(surface);
    api->scale(context, density, density);
    cairo_draw_figure(api, context, figure, dark);
    cairo_status_t status = api->status(context);
    api->destroy(context);
    if (!status && kind == PNG)
        status = api->surface_write_to_png_stream(surface, collect, out);
    api->surface_finish(surface);
    status = status ? status : api->surface_status(surface);
    api->surface_destroy(surface);
    return status;
}

bool picture_render(const Figure *figure, const char *path, bool dark, Buf *out, Error *error) {
    CairoApi api;
    if (!picture_is_named(path))
        return fail(error, "cannot draw %s: a picture's name ends in .png, .svg or .pdf", path);
    if (!cairo_api_load(&api, error))
        return false;
    cairo_status_t status = render(&api, figure, kind_of(path), dark, out);
    return !status || fail(error, "cannot draw %s: %s", path, api.status_to_string(status));
}
#else
bool picture_render(const Figure *figure, const char *path, bool dark, Buf *out, Error *error) {
    (void)figure, (void)dark, (void)out;
    return fail(error, "cannot draw %s: this nvtui was built without cairo", path);
}
#endif
