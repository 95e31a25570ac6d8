// A page of the sample view: the row's other metrics, those that moved most first.
#include "core/judge/moves.h"
#include "core/base/text.h"
#include "core/model/quantity.h"
#include "ui/screens/parts.h"

enum { VALUE_WIDTH = 15, CHANGE_WIDTH = 15, WIDEST_LINE = 150 };

static Ink move_ink(const Move *move) {
    double diff = move_diff(move);
    return !(fabs(diff) >= 0.01)                                     ? INK_DIM
           : (diff > 0) == (move->info->direction == LESS_IS_BETTER) ? INK_SLOW
                                                                     : INK_FAST;
}

static void put_column(Area *line, int width, Style style, const char *text) {
    Area cell = area_cut_right(line, width);
    put_right(&cell, style, text);
}

// With no move, draws the headers.
static void draw_line(const Move *move, bool is_one_sided, Area line) {
    Style plain = move ? INK_PLAIN : INK_ACCENT;
    if (!is_one_sided)
        put_column(&line, CHANGE_WIDTH, move ? move_ink(move) : plain,
                   move ? quantity_change(move->info, move_diff(move)).text : "Change");
    for (int side = CMP; side >= (is_one_sided ? CMP : REF); side--)
        put_column(&line, VALUE_WIDTH, plain,
                   move           ? quantity_format(move->info->unit, move->values[side]).text
                   : is_one_sided ? "Value"
                                  : side_name((Side)side));
    put_name(line, plain, !move ? "Metric" : move->info->name);
}

void moves_draw(Explorer *explorer, const Inspection *inspection, Area area) {
    Moves moves = moves_of(&inspection->row);
    bool is_one_sided = inspection_is_one_sided(inspection);
    area = area_cut_left(&area, WIDEST_LINE);
    draw_line(NULL, is_one_sided, area_cut_top(&area, 1));
    Area more = area_cut_bottom(&area, (int)moves.count > area.height);
    int page = max_int(1, area.height), pages = ((int)moves.count + page - 1) / page;
    explorer->moves_page = clamp_int(explorer->moves_page, 0, pages - 1);
    for (size_t i = (size_t)explorer->moves_page * (size_t)page; i < moves.count && area.height;
         i++)
        draw_line(&moves.items[i], is_one_sided, area_cut_top(&area, 1));
    put_format(&more, INK_DIM, "page %d of %d; h/l turn it", explorer->moves_page + 1, pages);
    vec_release(&moves);
}
