#include "sema/labels.h"

#include "sema/constants.h"
#include "sema/conversions.h"

#include <stdlib.h>

static const Expr *check_label(Checker *c, const Type *type, const AstExpr *ast) {
    const Expr *label = check_constant(c, ast, "a label");
    if (!label || !type)
        return NULL;
    if (!same_ordinal_family(type, label->type))
        return ERROR(c, ast->span, "this label is %s, but the selector is %s",
                     describe_value(c, label), describe_type(c, type));
    return label;
}

Ranges check_labels(Checker *c, LabelSet *set, AstElements labels) {
    Ranges ranges = {0};
    FOR_EACH (label, labels) {
        const Expr *low = check_label(c, set->type, label->value);
        const Expr *high = label->last ? check_label(c, set->type, label->last) : low;
        if (!low || !high)
            continue;
        // A label that the selector's type cannot hold is never chosen.
        const Type *base = type_base(set->type);
        Range range = {wide_max(low->number, base->ordinal.low),
                       wide_min(high->number, base->ordinal.high)};
        if (range.low > range.high)
            continue;
        PUSH(c->arena, &ranges, range);
        PUSH(c->arena, &set->all, (CaseLabel){range, span_join(low->span, high->span)});
    }
    return ranges;
}

static int by_lowest_value(const void *left, const void *right) {
    const CaseLabel *a = left;
    const CaseLabel *b = right;
    if (a->range.low != b->range.low)
        return a->range.low < b->range.low ? -1 : 1;
    return a->span.start < b->span.start ? -1 : a->span.start > b->span.start;
}

void report_repeated_labels(Checker *c, LabelSet *set) {
    if (set->all.count < 2)
        return;
    qsort(set->all.items, set->all.count, sizeof(CaseLabel), by_lowest_value);
    const CaseLabel *furthest = NULL;
    FOR_EACH (label, set->all) {
        if (furthest && label->range.low <= furthest->range.high)
            report_error(c->diagnostics,
                         label->span.start > furthest->span.start ? label->span : furthest->span,
                         "the label %s appears twice",
                         describe_ordinal(c, set->type, label->range.low));
        if (!furthest || label->range.high > furthest->range.high)
            furthest = label;
    }
}
