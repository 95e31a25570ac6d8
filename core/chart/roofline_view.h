// The roofline of a selection's rows.
#pragma once

#include "core/chart/roofline_chart.h"

// Which roofs to draw. PRECISION_COUNT and LEVEL_COUNT leave the choice to the rows.
typedef struct {
    Precision precision;
    MemoryLevel level;
} Roofs;

#define DEFAULT_ROOFS ((Roofs){PRECISION_COUNT, LEVEL_COUNT})

// A precision or a memory level by its name, in any case, or one of each with a comma between.
bool roofs_parse(Roofs *roofs, const char *text, Error *error);

RooflineChoices roofline_choices_in(const Selection *selection);
void roofline_chart_for(RooflineChart *chart, const Selection *selection, Roofs roofs);
