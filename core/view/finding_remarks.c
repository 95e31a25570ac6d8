#include "core/view/finding_remarks.h"

#include "core/base/text.h"
#include "core/view/finding_text.h"

void finding_remark_region(const Selection *selection, const Finding *finding, Buf *out) {
    finding_describe_region(finding, out);
    if (!finding->restriction_count && selection->view->axis_filters.count)
        buf_add(out, " in view");
}

Label finding_remark_rows(const Finding *finding) {
    Label confirmed = finding->confirmed ? label_printf("%zu confirmed", finding->confirmed)
                                         : (Label){"unconfirmed"};
    return label_printf("%zu row%s, %s", finding->row_count, plural(finding->row_count),
                        confirmed.text);
}

Label finding_remark_interval(const Finding *finding) {
    if (finding->ratio >= 2)
        return label_printf("%.3gx to %.3gx", finding->low, finding->high);
    if (finding->ratio <= 0.5)
        return label_printf("%.3gx to %.3gx", 1 / finding->high, 1 / finding->low);
    return label_printf("%+.1f%% to %+.1f%%", (finding->low - 1) * 100, (finding->high - 1) * 100);
}
