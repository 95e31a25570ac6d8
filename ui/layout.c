#include "ui/layout.h"

enum {
    LEAST_TABLE_LINES = 5,
    TREE_ROOM = 70, // beside the numbers; with less, the tree is shown only while it has the focus
    LEAST_FOR_SERIES = 26, // lines, for the table and the preview of a series
    NARROWEST_TREE = 26,
    NARROWEST_TREE_IN_FOCUS = 32,
};

static int tree_width(Area body, LayoutRequest request) {
    if (body.width < TREE_ROOM + request.numbers_width && !request.tree_has_focus)
        return 0;
    int most = request.tree_has_focus ? max_int(NARROWEST_TREE_IN_FOCUS, body.width / 3)
                                      : body.width * 3 / 10;
    return min_int(clamp_int(request.tree_width, NARROWEST_TREE, most), body.width * 2 / 3);
}

// A rule, two equal histograms and their labels.
static int preview_height(int room) {
    if (room >= 26)
        return room >= 36 ? 10 : 8;
    if (room >= 15)
        return 6;
    return room >= 11 ? 4 : 0;
}

// A rule, and a few of them; with the focus, up to half of the room.
static int findings_height(int room, LayoutRequest request) {
    int most = room >= 8;
    if (request.findings_have_focus)
        most = (room - 1) / 2;
    else if (room >= 12 && request.favours_findings)
        most = room / 3;
    else if (room >= 18)
        most = room >= 30 ? 6 : 4;
    else if (room >= 12)
        most = 2;
    return request.finding_lines && most ? 1 + min_int(request.finding_lines, most) : 0;
}

Layout layout_screen(Area screen, LayoutRequest request) {
    Layout layout;
    int height = screen.height;
    layout.title = area_cut_top(&screen, height >= 12);
    layout.conclusion = area_cut_top(&screen, min_int(request.conclusion_lines, height / 10));
    layout.totals = area_cut_top(&screen, height >= 4);
    layout.prompt = area_cut_bottom(&screen, height >= 2);
    layout.filters = area_cut_bottom(&screen, min_int(request.filter_lines, height / 6));
    int spare = max_int(screen.height - LEAST_TABLE_LINES, screen.height * 2 / 3);
    layout.panel = area_cut_bottom(&screen, min_int(request.panel_lines, spare));
    layout.body = screen;
    layout.gpu_time = area_cut_top(&screen, min_int(request.gpu_time_lines, screen.height / 7));
    layout.findings = area_cut_top(&screen, findings_height(screen.height, request));
    layout.tree = area_cut_left(&screen, tree_width(screen, request));
    layout.divider = area_cut_left(&screen, layout.tree.width > 0);
    layout.preview = area_cut_bottom(
        &screen, request.panel_lines || !request.has_preview ||
                         (request.favours_findings && screen.height < LEAST_FOR_SERIES)
                     ? 0
                     : preview_height(screen.height));
    layout.table = screen;
    return layout;
}
