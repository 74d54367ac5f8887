// Each test breaks one invariant of a small program, and expects the verifier to name it.
#include "ir/build.h"
#include "ir/verify.h"

#include <check.h>
#include <string.h>

static Arena *arena;
static Program program;
static Var *global, *local, *index_var;

static void set_up(void) {
    arena = arena_create();
    global = var_new(arena, VAR_GLOBAL, "g", &type_integer);
    local = var_new(arena, VAR_LOCAL, "x", &type_integer);
    index_var = var_new(arena, VAR_INDEX, "i", &type_longint);
    Proc *body = NEW(arena, Proc, .name = "main", .type = NEW(arena, Type, .kind = TYPE_PROC));
    program = (Program){.arena = arena, .main = body};
    PUSH(arena, &program.globals, global);
    PUSH(arena, &program.procs, body);
}

static void tear_down(void) {
    arena_destroy(arena);
}

static void add(Stmt *stmt) {
    PUSH(arena, &program.main->body, stmt);
}

static Stmt *store(Var *target, Var *value) {
    return stmt_assign(arena, expr_var(arena, target), expr_var(arena, value));
}

static Stmt *block(Stmt *inside) {
    Vars vars = {0};
    PUSH(arena, &vars, local);
    return stmt_block(arena, vars, body_of(arena, inside));
}

static Stmt *loop(Var *var, Stmt *inside) {
    return stmt_for(arena, var, expr_whole(arena, 0), expr_whole(arena, 9), body_of(arena, inside));
}

static Stmt *forall(Stmt *inside) {
    Stmt *stmt = NEW(arena, Stmt, .kind = STMT_FORALL,
                     .forall = {.mode = FORALL_PARALLEL, .body = body_of(arena, inside)});
    PUSH(arena, &stmt->forall.indices,
         (ForallIndex){index_var, expr_whole(arena, 0), expr_whole(arena, 9)});
    return stmt;
}

static void expect(const char *rule) {
    const char *problem = verify_program(&program);
    ck_assert_msg(problem && strstr(problem, rule), "found: %s", problem ? problem : "nothing");
}

START_TEST(one_index_may_serve_several_loops) {
    add(forall(block(store(local, index_var))));
    add(forall(store(global, index_var)));
    add(loop(index_var, store(global, index_var)));
    ck_assert_pstr_eq(verify_program(&program), NULL);
}

START_TEST(variable_outside_its_block) {
    add(block(store(local, global)));
    add(store(global, local));
    expect("inside its scope: x");
}

START_TEST(variable_inside_itself) {
    add(block(block(store(local, global))));
    expect("declared inside itself: x");
}

START_TEST(shared_node) {
    Expr *use = expr_var(arena, global);
    add(stmt_assign(arena, use, use));
    expect("no node is shared");
}

START_TEST(assigned_index) {
    add(forall(store(index_var, global)));
    expect("no index");
}

START_TEST(value_of_another_kind) {
    add(stmt_assign(arena, expr_var(arena, global), expr_boolean(arena, true)));
    expect("suits its target");
}

START_TEST(exit_across_a_forall) {
    Label *label = NEW(arena, Label, "out");
    Stmt *outer = block(forall(NEW(arena, Stmt, .kind = STMT_EXIT, .exit = label)));
    outer->block.label = label;
    add(outer);
    expect("an exit's label");
}

START_TEST(contribution_under_a_loop) {
    Stmt *part = NEW(arena, Stmt, .kind = STMT_CONTRIBUTE,
                     .contribute = {OP_ADD, false, expr_var(arena, global), expr_whole(arena, 1)});
    add(forall(loop(var_new(arena, VAR_INDEX, "k", &type_longint), part)));
    expect("under no loop");
}

START_TEST(planned_forall_declares_its_strip_and_not_its_index) {
    Var *first = var_new(arena, VAR_INDEX, "first", &type_longint);
    Stmt *processes = loop(index_var, store(global, first));
    processes->count.is_process_loop = true;
    Stmt *planned = forall(processes);
    planned->forall.first = first;
    planned->forall.last = var_new(arena, VAR_INDEX, "last", &type_longint);
    add(planned);
    ck_assert_pstr_eq(verify_program(&program), NULL);
    PUSH(arena, &planned->forall.body, store(global, index_var));
    expect("inside its scope: i");
}

int main(void) {
    TCase *tests = tcase_create("invariants");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, one_index_may_serve_several_loops);
    tcase_add_test(tests, variable_outside_its_block);
    tcase_add_test(tests, variable_inside_itself);
    tcase_add_test(tests, shared_node);
    tcase_add_test(tests, assigned_index);
    tcase_add_test(tests, value_of_another_kind);
    tcase_add_test(tests, exit_across_a_forall);
    tcase_add_test(tests, contribution_under_a_loop);
    tcase_add_test(tests, planned_forall_declares_its_strip_and_not_its_index);
    Suite *suite = suite_create("verify");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner) != 0;
}
