#include "ir/visits.h"

bool finds_forall(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_FORALL;
}

bool finds_jump(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_EXIT || stmt->kind == STMT_RETURN;
}

bool finds_call(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_CALL;
}

bool finds_exit_from(Stmt *stmt, void *label) {
    return stmt->kind == STMT_EXIT && stmt->exit == label;
}

bool finds_use_of(Expr *expr, void *var) {
    return expr->kind == EXPR_VAR && expr->var == var;
}
