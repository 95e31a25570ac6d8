// What --list-metrics and --dump-config print: their own text, or JSON. The format may be NULL.
#pragma once

#include "core/report/format.h"

void list_metrics_as(const Format *format, const Comparison *comparison, Buf *out);
// `for_script` is as for config_write.
void dump_config_as(const Format *format, const Criteria *criteria, bool for_script, Buf *out);
