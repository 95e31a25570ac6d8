#include "core/chart/picture.h"

#include "core/base/text.h"

#include <dlfcn.h>

// The picture formats, in the order of their extensions in kind_of.
typedef enum { PNG, SVG, PDF, NOT_A_PICTURE } Kind;

static Kind kind_of(const char *path) {
    static const char *const extensions[] = {".png", ".svg", ".pdf"};
    const char *dot = strrchr(path, '.');
    Kind kind = PNG;
    while (kind < NOT_A_PICTURE && !(dot && text_is_keyword(dot, extensions[kind])))
        kind++;
    return kind;
}

bool picture_is_named(const char *path) {
    return kind_of(path) != NOT_A_PICTURE;
}

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
enum {
    BLUE = 0x0072b2,
    ORANGE = 0xe69f00,
    GREEN = 0x009e73,
    VERMILION = 0xd55e00,
    PURPLE = 0xcc79a7,
    SKY = 0x56b4e9,
    YELLOW = 0xf0e442,
};

// After eight series the hues repeat, alternately paler and darker.
Color picture_color(Ink ink, bool dark) {
    const int text = dark ? 0xe8e8e8 : 0x1a1a1a, blue = dark ? SKY : BLUE;
    const int inks[INK_SERIES] = {[INK_PLAIN] = text,
                                  [INK_DIM] = dark ? 0x9a9a9a : 0x707070,
                                  [INK_ACCENT] = blue,
                                  [INK_REF] = blue,
                                  [INK_CMP] = ORANGE,
                                  [INK_SLOW] = VERMILION,
                                  [INK_FAST] = GREEN,
                                  [INK_SAME] = blue,
                                  [INK_WARN] = PURPLE,
                                  [INK_HEAT] = 0x3cb795,
                                  0x8fd6c1,
                                  0xd2efe6,
                                  0xf0f0f0,
                                  0xfae0cc,
                                  0xf2b183,
                                  0xe6803a};
    const int series[] = {BLUE,   ORANGE, GREEN, VERMILION,
                          PURPLE, SKY,    text,  dark ? YELLOW : 0xa89c00};
    size_t index = ink < INK_SERIES ? 0 : ink - INK_SERIES, cycle = index / COUNT_OF(series);
    int color = ink < INK_SERIES ? inks[ink] : series[index % COUNT_OF(series)];
    double towards = (double)(cycle % 2), shift = cycle ? 0.45 - 0.4 / (double)(cycle + 3) : 0,
           rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = (color >> (16 - 8 * i) & 0xff) / 255.0 * (1 - shift) + towards * shift;
    return (Color){rgb[0], rgb[1], rgb[2]};
}

#ifdef NVTUI_CAIRO_NAME
#include <cairo-pdf.h>
#include <cairo-svg.h>

// cairo is loaded only when a picture is drawn: linking it would load twenty libraries at every
// start.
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

// ISO C has no cast from dlsym's void * to a function pointer, so the bytes are copied.
static bool bind(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static bool cairo_api_load(CairoApi *api, Error *error) {
    void *library = dlopen(NVTUI_CAIRO_NAME, RTLD_NOW);
    if (!library)
        library = dlopen(NVTUI_CAIRO_FOLDER "/" NVTUI_CAIRO_NAME, RTLD_NOW);
    bool complete = library != NULL;
#define X(name) complete = complete && bind(library, "cairo_" #name, &api->name);
    CAIRO_FUNCTIONS(X)
#undef X
    return complete || fail(error, "pictures need the cairo library: %s", dlerror());
}

typedef struct {
    Canvas canvas;
    const CairoApi *api;
    cairo_t *context;
    bool dark;
    const Tracing *tracing; // or NULL
} CairoCanvas;

static void set_color(const CairoCanvas *c, Color color, double alpha) {
    c->api->set_source_rgba(c->context, color.red, color.green, color.blue, alpha);
}

static void set_ink(const CairoCanvas *c, Ink ink, double alpha) {
    set_color(c, c->tracing ? (Color){ink / 255.0, 0, 0} : picture_color(ink, c->dark), alpha);
}

static Point to_cairo_units(Point point) {
    return (Point){MARGIN_X + point.x * CELL_WIDTH, MARGIN_Y + point.y * CELL_HEIGHT};
}

static void trace(const CairoCanvas *c, const Point *points, size_t count) {
    c->api->new_path(c->context);
    for (size_t i = 0; i < count; i++)
        c->api->line_to(c->context, to_cairo_units(points[i]).x, to_cairo_units(points[i]).y);
}

static void draw_text(Canvas *canvas, double x, double line, Align align, Ink ink,
                      const char *text) {
    const CairoCanvas *c = (CairoCanvas *)canvas;
    static const double share_before[] = {[ALIGN_CENTER] = 0.5, [ALIGN_RIGHT] = 1};
    Point at = to_cairo_units((Point){x - text_width(text) * share_before[align], line + 0.75});
    if (c->tracing) {
        c->tracing->add_text(c->tracing->texts, at, ink, text);
        return;
    }
    Buf shown = {0};
    while (*text) { // cairo rejects a whole string if it has a Unicode noncharacter
        uint32_t character = utf8_next(&text);
        bool is_refused = character >= UTF8_INVALID || (character & 0xfffe) == 0xfffe ||
                          (character >= 0xfdd0 && character <= 0xfdef);
        utf8_add(&shown, is_refused ? 0xfffd : character);
    }
    if (ink_is_heat(ink))
        set_color(c, (Color){0.1, 0.1, 0.1}, 1);
    else
        set_ink(c, ink, 1);
    c->api->move_to(c->context, at.x, at.y);
    c->api->show_text(c->context, buf_text(&shown));
    buf_release(&shown);
}

static void fill_box(const CairoCanvas *c, Point from, Point to, Ink ink) {
    from = to_cairo_units(from);
    to = to_cairo_units(to);
    set_ink(c, ink, 1);
    c->api->new_path(c->context);
    c->api->rectangle(c->context, from.x, to.y, fmax(to.x - from.x, 1), -fmax(to.y - from.y, 1));
    c->api->fill(c->context);
}

static void draw_bar(Canvas *canvas, double left, double right, int line, double height, Ink ink) {
    fill_box((CairoCanvas *)canvas, (Point){left, line + 1 - height},
             (Point){right - 0.12, line + 1}, ink);
}

static void draw_beam(Canvas *canvas, double left, double right, int line, Ink ink) {
    fill_box((CairoCanvas *)canvas, (Point){left, line + 0.15}, (Point){right, line + 0.85}, ink);
}

static void draw_line(Canvas *canvas, Point from, Point to, Stroke stroke, Ink ink) {
    static const double dashes[] = {6, 4};
    const CairoCanvas *c = (CairoCanvas *)canvas;
    set_ink(c, ink, stroke == STROKE_FAINT ? 0.25 : 1);
    c->api->set_line_width(c->context, ink == INK_DIM ? 1 : 1.6);
    c->api->set_dash(c->context, dashes, stroke == STROKE_DASHED ? 2 : 0, 0);
    trace(c, (Point[]){from, to}, 2);
    c->api->stroke(c->context);
}

static void draw_rule(Canvas *canvas, double left, double right, int line, Ink ink) {
    draw_line(canvas, (Point){left, line + 0.5}, (Point){right, line + 0.5}, STROKE_SOLID, ink);
}

static void draw_band(Canvas *canvas, const Point corners[4], Ink ink) {
    const CairoCanvas *c = (CairoCanvas *)canvas;
    set_ink(c, ink, 0.14);
    trace(c, corners, 4);
    c->api->fill(c->context);
}

static void draw_tile(Canvas *canvas, Point from, Point to, Ink ink) {
    from.y += 0.03;
    to = (Point){to.x - 0.12, to.y - 0.03};
    if (ink_is_heat(ink))
        fill_box((CairoCanvas *)canvas, from, to, ink);
    else
        draw_band(canvas, (Point[]){from, {to.x, from.y}, to, {from.x, to.y}}, ink);
}

// The first eight series get circles. Later ones, whose colours repeat, get polygons.
static void draw_dot(Canvas *canvas, Point at, Ink ink) {
    const CairoCanvas *c = (CairoCanvas *)canvas;
    int cycle = ink < INK_SERIES ? 0 : (int)(ink - INK_SERIES) / 8,
        corners = cycle ? 3 + (cycle - 1) / 2 % 3 : 24;
    double radius = cycle ? 4.6 : 3.4,
           turn = cycle % 2 ? -M_PI / 2 : M_PI / 2 - M_PI / 4 * (corners == 4);
    at = to_cairo_units(at);
    set_ink(c, ink, 1);
    c->api->new_path(c->context);
    for (int i = 0; i < corners; i++)
        c->api->line_to(c->context, at.x + radius * cos(turn + 2 * M_PI * i / corners),
                        at.y + radius * sin(turn + 2 * M_PI * i / corners));
    c->api->fill(c->context);
}

static void draw_mark(Canvas *canvas, double x, int line, Mark mark, Ink ink) {
    if (mark == MARK_CENTER)
        draw_dot(canvas, (Point){x, line + 0.5}, ink);
    else
        draw_line(canvas, (Point){x, line + (mark == MARK_TICK ? 0.5 : 0.25)},
                  (Point){x, line + 0.75}, STROKE_SOLID, ink);
}

// Sizes the system's monospace font so that a character is one cell wide. A chart's layout in cells
// then holds in a picture as it does on a terminal.
static void choose_font(const CairoApi *api, cairo_t *context) {
    enum { TRIAL_SIZE = 1000 };
    cairo_text_extents_t trial;
    api->select_font_face(context, "monospace", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    api->set_font_size(context, TRIAL_SIZE);
    api->text_extents(context, "0", &trial);
    api->set_font_size(context,
                       trial.x_advance > 0 ? TRIAL_SIZE * CELL_WIDTH / trial.x_advance : 13);
}

static cairo_status_t append_bytes(void *out, const unsigned char *bytes, unsigned length) {
    buf_add_bytes(out, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const CairoApi *api, Kind kind, int width, int height,
                                    Buf *out) {
    if (kind == PNG)
        return api->image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (kind == SVG)
        return api->svg_surface_create_for_stream(append_bytes, out, width, height);
    return api->pdf_surface_create_for_stream(append_bytes, out, width, height);
}

static bool render(const Figure *figure, const char *path, bool dark, const Tracing *tracing,
                   Buf *out, Error *error) {
    CairoApi api;
    if (!cairo_api_load(&api, error))
        return false;
    Kind kind = kind_of(path);
    int density = kind == PNG && figure->height <= 200 ? 2 : 1; // pixels per unit
    cairo_surface_t *surface =
        new_surface(&api, kind, density * (figure->width * CELL_WIDTH + 2 * MARGIN_X),
                    density * (figure->height * CELL_HEIGHT + 2 * MARGIN_Y), out);
    CairoCanvas c = {{figure->width, figure->height, draw_text, draw_bar, draw_beam, draw_rule,
                      draw_mark, draw_line, draw_band, draw_dot, draw_tile},
                     &api,
                     api.create(surface),
                     dark,
                     tracing};
    api.scale(c.context, density, density);
    if (!tracing) {
        set_color(&c, dark ? (Color){0.07, 0.07, 0.07} : (Color){1, 1, 1}, 1);
        api.paint(c.context);
        choose_font(&api, c.context);
    }
    figure->draw(figure->data, &c.canvas);
    cairo_status_t status = api.status(c.context);
    api.destroy(c.context);
    if (!status && kind == PNG)
        status = api.surface_write_to_png_stream(surface, append_bytes, out);
    api.surface_finish(surface);
    status = status ? status : api.surface_status(surface);
    api.surface_destroy(surface);
    return !status || fail(error, "cannot draw %s: %s", path, api.status_to_string(status));
}
#else
static bool render(const Figure *figure, const char *path, bool dark, const Tracing *tracing,
                   Buf *out, Error *error) {
    (void)figure, (void)path, (void)dark, (void)tracing, (void)out;
    return fail(error, "pictures need the build with cairo, such as the Debian package");
}
#endif

bool picture_render(const Figure *figure, const char *path, bool dark, Buf *out, Error *error) {
    if (!picture_is_named(path))
        return fail(error, "cannot draw %s: a picture's name ends in .png, .svg or .pdf", path);
    return render(figure, path, dark, NULL, out, error);
}

bool picture_trace(const Figure *figure, const Tracing *tracing, Buf *out, Error *error) {
    return render(figure, "a chart as .svg", false, tracing, out, error);
}
