// Puts the parts of the screen together.
#include "ui/layout.h"
#include "ui/screens/parts.h"
#include "ui/screens/screen.h"

const Screen *screen_of(const Explorer *explorer) {
    static const Screen *const screens[] = {&table_screen, &pivot_screen, &heat_map_screen,
                                            &scaling_screen, &roofline_screen};
    return screens[explorer->screen];
}

static void draw_body(Explorer *explorer, const Layout *layout) {
    if (explorer->shows_samples && explorer_row(explorer)) {
        samples_draw(explorer, layout->body);
        return;
    }
    findings_draw(explorer, layout->findings);
    tree_draw(explorer, layout->tree);
    area_fill(layout->divider, U'│', INK_DIM);
    screen_of(explorer)->draw(explorer, layout->table);
    if (layout->preview.height && explorer_row(explorer)) {
        area_put(layout->divider, 0, layout->table.height, U'├', INK_DIM);
        preview_draw(explorer, layout->preview);
    }
}

void screen_draw(Explorer *explorer, Area screen) {
    const Panel *panel = explorer->panel;
    if (panel && panel->covers_screen) {
        prompt_draw(explorer, area_cut_bottom(&screen, screen.height > 2));
        panel->draw(explorer, screen);
        return;
    }
    Buf filters = {0};
    filters_describe(explorer, &filters);
    Wants wants = {
        .filter_lines = paragraph_height(buf_text(&filters), screen.width - 2),
        .panel_lines = panel && panel->height ? panel->height(explorer) : 0,
        .tree_width = tree_natural_width(explorer),
        .finding_lines =
            explorer->screen == SCREEN_TABLE ? findings_natural_height(explorer, screen.width) : 0,
        .tree_has_focus = explorer->pane == PANE_TREE,
        .findings_have_focus = explorer->pane == PANE_FINDINGS,
        .has_preview = explorer->screen == SCREEN_TABLE,
        .figures_width = display_essential_width(selection_display(&explorer->selection)),
    };
    Layout layout = layout_screen(screen, wants);
    draw_body(explorer, &layout); // first, since it may set a worker going
    title_draw(explorer, layout.title);
    totals_draw(explorer, layout.totals);
    if (panel && panel->draw)
        panel->draw(explorer, layout.panel);
    filters_draw(explorer, layout.filters, buf_text(&filters));
    prompt_draw(explorer, layout.prompt);
    buf_release(&filters);
}
