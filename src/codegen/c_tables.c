// Long runs of constants that are stored one after another, as constructors and DATA make them.
// Thousands of single stores would take the C compiler minutes.
#include "codegen/c_printer.h"

enum { SHORTEST_TABLE = 32, ROW_LENGTH = 8 };

static bool stores_constant(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN)
        return false;
    const Expr *target = stmt->assign.target;
    return target->kind == EXPR_INDEX && target->index.array->kind == EXPR_VAR &&
           target->index.index->kind == EXPR_NUMBER &&
           (stmt->assign.value->kind == EXPR_NUMBER || stmt->assign.value->kind == EXPR_REAL);
}

static size_t run_length(Stmt *const *stmts, size_t most) {
    size_t count = 0;
    for (; count < most && stores_constant(stmts[count]); count++) {
        const Expr *first = stmts[0]->assign.target;
        const Expr *next = stmts[count]->assign.target;
        if (next->index.array->var != first->index.array->var ||
            next->index.index->number != first->index.index->number + (Wide)count)
            break;
    }
    return count;
}

size_t c_table(Printer *p, Stmt *const *stmts, size_t most) {
    size_t count = run_length(stmts, most);
    if (count < SHORTEST_TABLE)
        return 0;
    const Expr *first = stmts[0]->assign.target;
    c_locate(p, stmts[0]->span);
    c_line(p, "{");
    p->function->depth++;
    c_open(p, "static const %s =", c_declare(p, first->type, "par_table[]"));
    for (size_t lead = 0; lead < count; lead += ROW_LENGTH) {
        Text row = {0};
        for (size_t k = lead; k < count && k < lead + ROW_LENGTH; k++)
            c_append(p, &row, k > lead ? " %s," : "%s,",
                     c_value_for(p, first->type, stmts[k]->assign.value).text);
        c_line(p, "%s", row.items);
    }
    p->function->depth--;
    c_line(p, "};");
    c_line(p, "par_copy(%s, par_table, sizeof par_table);", c_address(p, first).text);
    c_close(p);
    return count;
}
