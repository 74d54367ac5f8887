// Prints a syntax tree: a line for each declaration and statement, indented under its parent,
// with types and expressions in prefix form.
#include "parser/ast.h"

#include <inttypes.h>

// Deeper nodes are indented no further, so that the listing stays linear in size.
enum { DEEPEST_INDENT = 64 };

typedef struct {
    FILE *out;
    int depth;
} Printer;

static void print_expr(Printer p, const AstExpr *expr);
static void print_type(Printer p, const AstType *type);
static void print_stmt(Printer p, const AstStmt *stmt);
static void print_decl(Printer p, const AstDecl *decl);

const char *operator_spelling(BinaryOp op) {
    static const char *const spellings[] = {
        [OP_ADD] = "+",     [OP_SUBTRACT] = "-",       [OP_MULTIPLY] = "*",    [OP_DIVIDE] = "/",
        [OP_REM] = "REM",   [OP_DIV] = "DIV",          [OP_MOD] = "MOD",       [OP_MIN] = "MIN",
        [OP_MAX] = "MAX",   [OP_AND] = "AND",          [OP_OR] = "OR",         [OP_EQUAL] = "=",
        [OP_UNEQUAL] = "#", [OP_LESS] = "<",           [OP_LESS_EQUAL] = "<=", [OP_GREATER] = ">",
        [OP_IN] = "IN",     [OP_GREATER_EQUAL] = ">=",
    };
    return spellings[op];
}

// Starts a line, and returns the printer for its children.
static Printer line(Printer p, const char *word) {
    int indent = 2 * (p.depth < DEEPEST_INDENT ? p.depth : DEEPEST_INDENT);
    fprintf(p.out, "%s%*s%s", p.depth ? "\n" : "", indent, "", word);
    return (Printer){p.out, p.depth + 1};
}

static void print_name(Printer p, Name name) {
    if (name.text)
        fprintf(p.out, " %s", name.text);
}

static void print_names(Printer p, NameList names) {
    FOR_EACH (name, names)
        print_name(p, *name);
}

static void print_form(Printer p, const char *head, const AstExpr *first, const AstExpr *second) {
    fprintf(p.out, " (%s", head);
    print_expr(p, first);
    print_expr(p, second);
    fputc(')', p.out);
}

static void print_elements(Printer p, AstElements elements) {
    FOR_EACH (element, elements) {
        if (element->last)
            print_form(p, "..", element->value, element->last);
        else if (element->repeat)
            print_form(p, "BY", element->value, element->repeat);
        else
            print_expr(p, element->value);
    }
}

static void print_expr(Printer p, const AstExpr *expr) {
    static const char *const unary[] = {[AST_PLUS] = "+", [AST_MINUS] = "-", [AST_NOT] = "NOT"};
    if (!expr)
        return;
    switch (expr->kind) {
    case AST_WHOLE: fprintf(p.out, " %" PRIu64, (uint64_t)expr->number); return;
    case AST_REAL:
        fprintf(p.out, " %.*s", (int)(expr->span.end - expr->span.start),
                expr->span.source->text + expr->span.start);
        return;
    case AST_CHAR: fprintf(p.out, " %oC", (unsigned)expr->number); return;
    case AST_STRING:
        fprintf(p.out, " %.*s", (int)expr->string.length + 2, expr->string.bytes - 1);
        return;
    case AST_NAME: fprintf(p.out, " %s", expr->name); return;
    case AST_OPERATOR: fprintf(p.out, " %s", operator_spelling(expr->op)); return;
    case AST_INVALID: fputs(" ?", p.out); return;
    case AST_INDEX: print_form(p, "index", expr->index.base, expr->index.index); return;
    case AST_DEREF: print_form(p, "^", expr->pointer, NULL); return;
    case AST_UNARY: print_form(p, unary[expr->unary.op], expr->unary.operand, NULL); return;
    case AST_BINARY:
        print_form(p, operator_spelling(expr->binary.op), expr->binary.left, expr->binary.right);
        return;
    case AST_SELECT:
        fputs(" (.", p.out);
        print_expr(p, expr->select.base);
        print_name(p, expr->select.name);
        break;
    case AST_CALL:
        fputs(" (call", p.out);
        print_expr(p, expr->call.callee);
        FOR_EACH (arg, expr->call.args)
            print_expr(p, *arg);
        break;
    case AST_CONSTRUCTOR:
        fputs(expr->constructor.type ? " (construct" : " (elements", p.out);
        print_expr(p, expr->constructor.type);
        print_elements(p, expr->constructor.elements);
        break;
    case AST_OF: print_form(p, "OF", expr->of.variable, expr->of.node); return;
    case AST_SECTION: print_form(p, "..", expr->section.low, expr->section.high); return;
    case AST_ITEM:
        print_form(p, expr->item.along.text ? "along" : "item", expr->item.direction,
                   expr->item.data);
        return;
    case AST_TUPLE:
        fputs(" (tuple", p.out);
        FOR_EACH (member, expr->tuple)
            print_expr(p, *member);
        break;
    case AST_CHOICE:
        fputs(" (if", p.out);
        print_expr(p, expr->choice.condition);
        print_expr(p, expr->choice.then);
        print_expr(p, expr->choice.otherwise);
        break;
    }
    fputc(')', p.out);
}

static void print_fields(Printer p, AstFields fields) {
    FOR_EACH (field, fields) {
        Printer inner = line(p, (*field)->variants.count ? "case" : "field");
        print_names(p, (*field)->names);
        fputs(" :", p.out);
        print_type(inner, (*field)->type);
        FOR_EACH (variant, (*field)->variants) {
            Printer arm = line(inner, variant->labels.count ? "when" : "else");
            print_elements(arm, variant->labels);
            print_fields(arm, variant->fields);
        }
    }
}

static void print_signature(Printer p, const AstSignature *signature) {
    FOR_EACH (param, signature->params) {
        fputs(param->by_reference ? " (var" : " (value", p.out);
        print_names(p, param->names);
        fputs(" :", p.out);
        print_type(p, param->type);
        fputc(')', p.out);
    }
    if (signature->is_variadic)
        fputs(" ...", p.out);
    if (signature->result) {
        fputs(signature->result_is_optional ? " : optional" : " :", p.out);
        print_type(p, signature->result);
    }
}

static void print_type(Printer p, const AstType *type) {
    static const char *const heads[] = {
        [AST_SUBRANGE] = "range",        [AST_ENUMERATION] = "enumeration", [AST_ARRAY] = "array",
        [AST_OPEN_ARRAY] = "open-array", [AST_RECORD] = "record",           [AST_SET] = "set",
        [AST_POINTER] = "pointer",       [AST_PROC_TYPE] = "procedure",
    };
    if (type->kind != AST_NAMED_TYPE)
        fprintf(p.out, " (%s", heads[type->kind]);
    switch (type->kind) {
    case AST_NAMED_TYPE: print_expr(p, type->name); return;
    case AST_SUBRANGE:
        print_expr(p, type->subrange.base);
        print_expr(p, type->subrange.low);
        print_expr(p, type->subrange.high);
        break;
    case AST_ENUMERATION: print_names(p, type->members); break;
    case AST_ARRAY:
        print_type(p, type->array.index);
        print_name(p, type->array.allocator);
        print_type(p, type->array.element);
        break;
    case AST_OPEN_ARRAY:
    case AST_SET:
    case AST_POINTER: print_type(p, type->element); break;
    case AST_RECORD: print_fields(p, type->fields); break;
    case AST_PROC_TYPE: print_signature(p, type->signature); break;
    }
    fputc(')', p.out);
}

static void print_body(Printer p, AstBody body) {
    FOR_EACH (stmt, body)
        print_stmt(p, *stmt);
}

static void print_block(Printer p, const AstBlock *block) {
    FOR_EACH (decl, block->decls)
        print_decl(p, *decl);
    print_body(p, block->body);
}

static void print_case(Printer p, const AstStmt *stmt) {
    print_expr(p, stmt->select.selector);
    FOR_EACH (arm, stmt->select.arms) {
        Printer inner = line(p, "when");
        print_elements(inner, arm->labels);
        print_body(inner, arm->body);
    }
    if (stmt->select.otherwise)
        print_body(line(p, "else"), *stmt->select.otherwise);
}

static void print_stmt(Printer p, const AstStmt *stmt) {
    static const char *const heads[] = {
        [AST_ASSIGN] = "assign", [AST_CALL_STMT] = "do", [AST_IF] = "if",
        [AST_CASE] = "case",     [AST_WHILE] = "while",  [AST_REPEAT] = "repeat-until",
        [AST_LOOP] = "loop",     [AST_FOR] = "for",      [AST_WITH] = "with",
        [AST_BLOCK] = "block",   [AST_EXIT] = "exit",    [AST_RETURN] = "return",
        [AST_FORALL] = "forall", [AST_PART] = "part",    [AST_IDENTIFY] = "identify",
    };
    Printer inner = line(p, heads[stmt->kind]);
    switch (stmt->kind) {
    case AST_ASSIGN:
    case AST_IDENTIFY:
        print_expr(p, stmt->assign.target);
        print_expr(p, stmt->assign.value);
        break;
    case AST_CALL_STMT: print_expr(p, stmt->call); break;
    case AST_IF:
        print_expr(p, stmt->branch.condition);
        print_body(inner, stmt->branch.then);
        if (stmt->branch.otherwise.count)
            print_body(line(p, "else"), stmt->branch.otherwise);
        break;
    case AST_CASE: print_case(inner, stmt); break;
    case AST_WHILE:
    case AST_REPEAT:
    case AST_LOOP:
        print_expr(p, stmt->loop.condition);
        print_body(inner, stmt->loop.body);
        break;
    case AST_FOR:
        print_expr(p, stmt->count.control);
        print_expr(p, stmt->count.from);
        print_expr(p, stmt->count.to);
        print_expr(p, stmt->count.step);
        print_body(inner, stmt->count.body);
        break;
    case AST_WITH:
        print_expr(p, stmt->with.record);
        print_body(inner, stmt->with.body);
        break;
    case AST_BLOCK: print_block(inner, &stmt->block); break;
    case AST_PART: print_block(inner, &stmt->part.block); break;
    case AST_EXIT: break;
    case AST_RETURN: print_expr(p, stmt->value); break;
    case AST_FORALL:
        print_name(p, stmt->forall.mode);
        FOR_EACH (index, stmt->forall.indices) {
            print_name(p, index->name);
            print_type(inner, index->range);
        }
        print_block(inner, &stmt->forall.block);
        break;
    }
}

static void print_module_contents(Printer p, const AstModule *module) {
    FOR_EACH (import, module->imports) {
        line(p, import->module.text ? "from" : "import");
        print_name(p, import->module);
        fputs(import->module.text ? " import" : "", p.out);
        print_names(p, import->names);
    }
    if (module->exports.names.count) {
        line(p, module->exports.is_qualified ? "export qualified" : "export");
        print_names(p, module->exports.names);
    }
    print_block(p, &module->block);
}

static void print_proc(Printer p, const AstProc *proc) {
    print_signature(p, proc->signature);
    FOR_EACH (pragma, proc->pragmas) {
        line(p, "pragma");
        print_name(p, pragma->word);
        print_name(p, pragma->argument);
    }
    if (proc->block)
        print_block(p, proc->block);
}

static void print_net_range(Printer p, AstNetRange range) {
    if (range.name.text)
        print_form(p, range.name.text, range.low, range.high);
}

static void print_net(Printer p, const AstNet *net) {
    FOR_EACH (coordinate, net->coordinates)
        print_net_range(p, *coordinate);
    FOR_EACH (direction, net->directions) {
        line(p, "direction");
        print_name(p, direction->name);
        print_net_range(p, direction->family);
    }
    line(p, "neighbours");
    print_names(p, net->second_names);
    FOR_EACH (neighbour, net->neighbours)
        print_expr(p, *neighbour);
}

static void print_decl(Printer p, const AstDecl *decl) {
    static const char *const heads[] = {
        [AST_CONST] = "const",    [AST_TYPE] = "type",     [AST_VAR] = "var",
        [AST_PROC] = "procedure", [AST_MODULE] = "module", [AST_NET] = "net"};
    Printer inner = line(p, heads[decl->kind]);
    print_names(p, decl->names);
    switch (decl->kind) {
    case AST_CONST: print_expr(p, decl->value); break;
    case AST_TYPE:
    case AST_VAR:
        if (decl->type) {
            fputs(" :", p.out);
            print_type(inner, decl->type);
        }
        break;
    case AST_PROC: print_proc(inner, decl->proc); break;
    case AST_MODULE: print_module_contents(inner, decl->module); break;
    case AST_NET: print_net(inner, decl->net); break;
    }
}

void ast_print(const AstModule *module, FILE *out) {
    static const char *const heads[] = {[AST_PROGRAM] = "program",
                                        [AST_DEFINITION] = "definition",
                                        [AST_IMPLEMENTATION] = "implementation",
                                        [AST_LOCAL] = "module"};
    Printer inner = line((Printer){out, 0}, heads[module->kind]);
    print_name(inner, module->name);
    if (module->language.text)
        fprintf(out, " for \"%s\"", module->language.text);
    print_module_contents(inner, module);
    fputc('\n', out);
}
