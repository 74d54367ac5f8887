// Prints the nodes that only the Fortran notation has.
#include "parser/printer.h"

#include <inttypes.h>

static void print_unit(AstPrinter p, const AstUnit *unit);

const char *infix_spelling(const AstExpr *expr) {
    static const char *const spellings[] = {[INFIX_POWER] = "**",
                                            [INFIX_CONCATENATE] = "//",
                                            [INFIX_EQV] = ".eqv.",
                                            [INFIX_NEQV] = ".neqv."};
    return expr->infix.op == INFIX_DEFINED ? expr->infix.name : spellings[expr->infix.op];
}

static void print_list(AstPrinter p, const char *head, AstExprs list) {
    if (list.count == 0)
        return;
    fprintf(p.out, " (%s", head);
    FOR_EACH (item, list)
        ast_print_expr(p, *item);
    fputc(')', p.out);
}

static void print_part(AstPrinter p, const char *head, const AstExpr *expr) {
    print_list(p, head, (AstExprs){(AstExpr **)&expr, expr != NULL, 1});
}

void ast_print_fortran_expr(AstPrinter p, const AstExpr *expr) {
    if (expr->kind == AST_LITERAL) {
        if (!expr->literal.text)
            fprintf(p.out, " z'%" PRIx64 "'", expr->literal.bits);
        else
            fprintf(p.out, " %s", expr->literal.text);
        return;
    }
    if (expr->kind == AST_KINDED) {
        fputs(" (kind", p.out);
        ast_print_expr(p, expr->kinded.kind);
        ast_print_expr(p, expr->kinded.literal);
    } else if (expr->kind == AST_INFIX) {
        fprintf(p.out, " (%s", infix_spelling(expr));
        ast_print_expr(p, expr->infix.left);
        ast_print_expr(p, expr->infix.right);
    } else if (expr->kind == AST_TRIPLET) {
        fputs(" (range", p.out);
        print_part(p, "from", expr->triplet.low);
        print_part(p, "to", expr->triplet.high);
        print_part(p, "by", expr->triplet.step);
        ast_print_name(p, expr->triplet.allocator);
    } else if (expr->kind == AST_KEYWORD) {
        fprintf(p.out, " (%s =", expr->keyword.name.text);
        ast_print_expr(p, expr->keyword.value);
    } else {
        fprintf(p.out, " (for %s", expr->implied->variable.text);
        ast_print_expr(p, expr->implied->from);
        ast_print_expr(p, expr->implied->to);
        ast_print_expr(p, expr->implied->step);
        print_list(p, "items", expr->implied->items);
    }
    fputc(')', p.out);
}

// ---- Specifications

static void print_type_spec(AstPrinter p, const AstTypeSpec *type) {
    static const char *const names[] = {"integer",        "real",     "double-precision", "complex",
                                        "double-complex", "logical",  "character",        "type",
                                        "semaphore",      "procedure"};
    if (!type)
        return;
    fprintf(p.out, " %s", names[type->base]);
    print_list(p, "of", type->selectors);
    print_part(p, "size", type->size);
}

static void print_attributes(AstPrinter p, AstAttributes attributes) {
    FOR_EACH (attribute, attributes) {
        if (attribute->args.count == 0)
            ast_print_name(p, attribute->word);
        print_list(p, attribute->word.text, attribute->args);
    }
}

static void print_entities(AstPrinter p, const AstSpec *spec) {
    print_type_spec(p, spec->entities.type);
    print_attributes(p, spec->entities.attributes);
    FOR_EACH (entity, spec->entities.list) {
        if (!entity->name.text)
            continue;
        ast_print_line(p, entity->name.text);
        print_list(p, "dimension", entity->dimensions);
        print_part(p, "size", entity->length);
        print_part(p, "=", entity->initial);
        ast_print_elements(p, entity->data);
    }
}

static void print_spec(AstPrinter p, const AstSpec *spec) {
    switch (spec->kind) {
    case SPEC_ENTITIES: print_entities(p, spec); break;
    case SPEC_IMPLICIT:
        fputs(spec->implicit.type ? " implicit" : " implicit none", p.out);
        print_type_spec(p, spec->implicit.type);
        print_list(p, "letters", spec->implicit.letters);
        break;
    case SPEC_DATA:
        print_list(p, "data", spec->data.objects);
        ast_print_elements(p, spec->data.values);
        break;
    case SPEC_USE:
        fprintf(p.out, " use %s%s", spec->use.module.text, spec->use.is_only ? " only" : "");
        FOR_EACH (name, spec->use.names)
            fprintf(p.out, " (%s => %s)", name->local.text, name->remote.text);
        break;
    case SPEC_TYPE:
        fprintf(p.out, " record %s", spec->type.name.text);
        print_attributes(p, spec->type.attributes);
        FOR_EACH (component, spec->type.components)
            print_entities(ast_print_line(p, "field"), *component);
        break;
    case SPEC_INTERFACE:
        fputs(" interface", p.out);
        ast_print_name(p, spec->interface.name);
        FOR_EACH (name, spec->interface.procedures)
            ast_print_name(ast_print_line(p, "procedure"), *name);
        FOR_EACH (body, spec->interface.bodies)
            print_unit(p, *body);
        break;
    case SPEC_NET:
        fprintf(p.out, " net %s", spec->net.name.text);
        ast_print_net(p, spec->net.definition);
        break;
    }
}

// ---- Statements and units

void ast_print_fortran_stmt(AstPrinter p, const AstStmt *stmt) {
    static const char *const sweeps[] = {[SWEEP_FORALL] = "standard",
                                         [SWEEP_SYNC] = "SYNC",
                                         [SWEEP_PARALLEL] = "PARALLEL",
                                         [SWEEP_CONCURRENT] = "concurrent"};
    static const char *const selectors[] = {"number", "sign-of", "return-from"};
    if (stmt->kind == AST_LABEL) {
        fprintf(p.out, " %d", stmt->label.number);
    } else if (stmt->kind == AST_GOTO) {
        print_part(p, selectors[stmt->jump.kind], stmt->jump.selector);
        print_list(p, "labels", stmt->jump.labels);
    } else if (stmt->kind == AST_LEAVE) {
        fputs(stmt->is_cycle ? " iteration" : " construct", p.out);
    } else if (stmt->kind == AST_SWEEP) {
        print_list(p, sweeps[stmt->sweep.kind], stmt->sweep.header);
        ast_print_body(p, stmt->sweep.body);
    } else if (stmt->kind == AST_COMMAND) {
        ast_print_name(p, stmt->command->word);
        print_list(p, "controls", stmt->command->controls);
        print_list(p, "items", stmt->command->items);
    } else {
        print_spec(p, stmt->spec);
    }
}

static void print_unit(AstPrinter p, const AstUnit *unit) {
    static const char *const heads[] = {"program", "module", "block-data", "subroutine",
                                        "function"};
    AstPrinter inner = ast_print_line(p, heads[unit->kind]);
    ast_print_name(p, unit->name);
    FOR_EACH (name, unit->dummies)
        fprintf(p.out, " (dummy %s)", name->text ? name->text : "*");
    if (unit->result.text)
        fprintf(p.out, " (result %s)", unit->result.text);
    FOR_EACH (prefix, unit->prefixes)
        ast_print_name(p, *prefix);
    print_type_spec(p, unit->type);
    ast_print_body(inner, unit->body);
    FOR_EACH (contained, unit->contained)
        print_unit(inner, *contained);
}

void ast_print_unit(const AstUnit *unit, FILE *out) {
    print_unit((AstPrinter){out, 0}, unit);
    fputc('\n', out);
}
