// The children of IR nodes, for passes that treat most kinds alike.
#pragma once

#include "ir/ir.h"

// Each gives the k-th child in the order of evaluation, or NULL after the last.
// Bounds in types are not children.
Expr **expr_operand(const Expr *expr, size_t k);
Expr **stmt_expr(const Stmt *stmt, size_t k);
Body *stmt_body(const Stmt *stmt, size_t k);

#define FOR_EACH_CHILD(T, p, get, node)                                                            \
    for (size_t p##_at = 0, p##_more = 1; p##_more; p##_more = 0)                                  \
        for (T p; ((p) = get(node, p##_at)); p##_at++)

// p is an Expr ** or Body *, through which the child may be replaced.
#define FOR_EACH_OPERAND(p, expr) FOR_EACH_CHILD(Expr **, p, expr_operand, expr)
#define FOR_EACH_EXPR(p, stmt) FOR_EACH_CHILD(Expr **, p, stmt_expr, stmt)
#define FOR_EACH_BODY(p, stmt) FOR_EACH_CHILD(Body *, p, stmt_body, stmt)

// A search visits parents before children, and ends when a visit returns true.
// Either function may be NULL.
typedef struct {
    bool (*stmt)(Stmt *stmt, void *context);
    bool (*expr)(Expr *expr, void *context);
    void *context;
    bool into_types; // also visit the bounds in the dynamic types of expressions and variables
} Search;

bool search_expr(const Search *search, Expr *expr);
bool search_stmt(const Search *search, Stmt *stmt);
bool search_body(const Search *search, Body body);

bool expr_is_call(const Expr *expr); // of a procedure or an intrinsic
bool expr_is_designator(const Expr *expr);
// The variable, dereference or string from which a designator selects.
Expr *designator_root(const Expr *designator);
// Its variable, also behind a view or a descriptor; NULL if it has none.
Var *designator_variable(const Expr *designator);
// Whether operand k is a place that is named, and not a value that is read: the array or record
// of a selection, the operand of ADDRESS, or a VAR argument.
bool operand_is_place(const Expr *expr, size_t k);
// Whether two expressions are written alike, checks apart.
bool expr_equal(const Expr *a, const Expr *b);
