// Prints a syntax tree: a line for each declaration and statement, indented under its parent,
// with types and expressions in prefix form.
#include "parser/printer.h"

#include <inttypes.h>
#include <string.h>

// Deeper nodes are indented no further, so that the listing stays linear in size.
enum { DEEPEST_INDENT = 64 };

static void print_type(AstPrinter p, const AstType *type);
static void print_stmt(AstPrinter p, const AstStmt *stmt);
static void print_decl(AstPrinter p, const AstDecl *decl);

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

AstPrinter ast_print_line(AstPrinter p, const char *word) {
    int indent = 2 * (p.depth < DEEPEST_INDENT ? p.depth : DEEPEST_INDENT);
    fprintf(p.out, "%s%*s%s", p.depth ? "\n" : "", indent, "", word);
    return (AstPrinter){p.out, p.depth + 1};
}

void ast_print_name(AstPrinter p, Name name) {
    if (name.text)
        fprintf(p.out, " %s", name.text);
}

static void print_names(AstPrinter p, NameList names) {
    FOR_EACH (name, names)
        ast_print_name(p, *name);
}

static void print_form(AstPrinter p, const char *head, const AstExpr *first,
                       const AstExpr *second) {
    fprintf(p.out, " (%s", head);
    ast_print_expr(p, first);
    ast_print_expr(p, second);
    fputc(')', p.out);
}

void ast_print_elements(AstPrinter p, AstElements elements) {
    FOR_EACH (element, elements) {
        if (element->last)
            print_form(p, "..", element->value, element->last);
        else if (element->repeat)
            print_form(p, "BY", element->value, element->repeat);
        else
            ast_print_expr(p, element->value);
    }
}

static void print_string(AstPrinter p, Text text) {
    char quote = memchr(text.bytes, '"', text.length) ? '\'' : '"';
    fprintf(p.out, " %c%.*s%c", quote, (int)text.length, text.bytes, quote);
}

void ast_print_expr(AstPrinter p, const AstExpr *expr) {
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
    case AST_STRING: print_string(p, expr->string); return;
    case AST_NAME: fprintf(p.out, " %s", expr->name); return;
    case AST_OPERATOR: fprintf(p.out, " %s", operator_spelling(expr->op)); return;
    case AST_LITERAL:
    case AST_KINDED:
    case AST_INFIX:
    case AST_TRIPLET:
    case AST_KEYWORD:
    case AST_IMPLIED_DO: ast_print_fortran_expr(p, expr); return;
    case AST_INVALID: fputs(" ?", p.out); return;
    case AST_INDEX: print_form(p, "index", expr->index.base, expr->index.index); return;
    case AST_DEREF: print_form(p, "^", expr->pointer, NULL); return;
    case AST_UNARY: print_form(p, unary[expr->unary.op], expr->unary.operand, NULL); return;
    case AST_BINARY:
        print_form(p, operator_spelling(expr->binary.op), expr->binary.left, expr->binary.right);
        return;
    case AST_SELECT:
        fputs(" (.", p.out);
        ast_print_expr(p, expr->select.base);
        ast_print_name(p, expr->select.name);
        break;
    case AST_CALL:
        fputs(" (call", p.out);
        ast_print_expr(p, expr->call.callee);
        FOR_EACH (arg, expr->call.args)
            ast_print_expr(p, *arg);
        break;
    case AST_CONSTRUCTOR:
        fputs(expr->constructor.type ? " (construct" : " (elements", p.out);
        ast_print_expr(p, expr->constructor.type);
        ast_print_elements(p, expr->constructor.elements);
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
            ast_print_expr(p, *member);
        break;
    case AST_CHOICE:
        fputs(" (if", p.out);
        ast_print_expr(p, expr->choice.condition);
        ast_print_expr(p, expr->choice.then);
        ast_print_expr(p, expr->choice.otherwise);
        break;
    }
    fputc(')', p.out);
}

static void print_fields(AstPrinter p, AstFields fields) {
    FOR_EACH (field, fields) {
        AstPrinter inner = ast_print_line(p, (*field)->variants.count ? "case" : "field");
        print_names(p, (*field)->names);
        fputs(" :", p.out);
        print_type(inner, (*field)->type);
        FOR_EACH (variant, (*field)->variants) {
            AstPrinter arm = ast_print_line(inner, variant->labels.count ? "when" : "else");
            ast_print_elements(arm, variant->labels);
            print_fields(arm, variant->fields);
        }
    }
}

static void print_signature(AstPrinter p, const AstSignature *signature) {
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

static void print_type(AstPrinter p, const AstType *type) {
    static const char *const heads[] = {
        [AST_SUBRANGE] = "range",        [AST_ENUMERATION] = "enumeration", [AST_ARRAY] = "array",
        [AST_OPEN_ARRAY] = "open-array", [AST_RECORD] = "record",           [AST_SET] = "set",
        [AST_POINTER] = "pointer",       [AST_PROC_TYPE] = "procedure",
    };
    if (type->kind != AST_NAMED_TYPE)
        fprintf(p.out, " (%s", heads[type->kind]);
    switch (type->kind) {
    case AST_NAMED_TYPE: ast_print_expr(p, type->name); return;
    case AST_SUBRANGE:
        ast_print_expr(p, type->subrange.base);
        ast_print_expr(p, type->subrange.low);
        ast_print_expr(p, type->subrange.high);
        break;
    case AST_ENUMERATION: print_names(p, type->members); break;
    case AST_ARRAY:
        print_type(p, type->array.index);
        ast_print_name(p, type->array.allocator);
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

void ast_print_body(AstPrinter p, AstBody body) {
    FOR_EACH (stmt, body)
        print_stmt(p, *stmt);
}

static void print_block(AstPrinter p, const AstBlock *block) {
    FOR_EACH (decl, block->decls)
        print_decl(p, *decl);
    ast_print_body(p, block->body);
}

static void print_case(AstPrinter p, const AstStmt *stmt) {
    ast_print_expr(p, stmt->select.selector);
    FOR_EACH (arm, stmt->select.arms) {
        AstPrinter inner = ast_print_line(p, "when");
        ast_print_elements(inner, arm->labels);
        ast_print_body(inner, arm->body);
    }
    if (stmt->select.otherwise)
        ast_print_body(ast_print_line(p, "else"), *stmt->select.otherwise);
}

static void print_stmt(AstPrinter p, const AstStmt *stmt) {
    static const char *const heads[] = {
        [AST_ASSIGN] = "assign",
        [AST_CALL_STMT] = "do",
        [AST_IF] = "if",
        [AST_CASE] = "case",
        [AST_WHILE] = "while",
        [AST_REPEAT] = "repeat-until",
        [AST_LOOP] = "loop",
        [AST_FOR] = "for",
        [AST_WITH] = "with",
        [AST_BLOCK] = "block",
        [AST_EXIT] = "exit",
        [AST_RETURN] = "return",
        [AST_FORALL] = "forall",
        [AST_PART] = "part",
        [AST_IDENTIFY] = "identify",
        [AST_LABEL] = "label",
        [AST_GOTO] = "goto",
        [AST_LEAVE] = "leave",
        [AST_WHERE] = "where",
        [AST_SWEEP] = "forall",
        [AST_COMMAND] = "command",
        [AST_SPECIFICATION] = "declare",
    };
    AstPrinter inner = ast_print_line(p, heads[stmt->kind]);
    ast_print_name(p, stmt->construct);
    switch (stmt->kind) {
    case AST_ASSIGN:
    case AST_IDENTIFY:
        ast_print_expr(p, stmt->assign.target);
        ast_print_expr(p, stmt->assign.value);
        break;
    case AST_CALL_STMT: ast_print_expr(p, stmt->call); break;
    case AST_IF:
    case AST_WHERE:
        ast_print_expr(p, stmt->branch.condition);
        ast_print_body(inner, stmt->branch.then);
        if (stmt->branch.otherwise.count)
            ast_print_body(ast_print_line(p, "else"), stmt->branch.otherwise);
        break;
    case AST_CASE: print_case(inner, stmt); break;
    case AST_WHILE:
    case AST_REPEAT:
    case AST_LOOP:
        ast_print_expr(p, stmt->loop.condition);
        ast_print_body(inner, stmt->loop.body);
        break;
    case AST_FOR:
        ast_print_expr(p, stmt->count.control);
        ast_print_expr(p, stmt->count.from);
        ast_print_expr(p, stmt->count.to);
        ast_print_expr(p, stmt->count.step);
        ast_print_body(inner, stmt->count.body);
        break;
    case AST_WITH:
        ast_print_expr(p, stmt->with.record);
        ast_print_body(inner, stmt->with.body);
        break;
    case AST_BLOCK: print_block(inner, &stmt->block); break;
    case AST_PART: print_block(inner, &stmt->part.block); break;
    case AST_EXIT: break;
    case AST_LABEL:
    case AST_GOTO:
    case AST_LEAVE:
    case AST_SWEEP:
    case AST_COMMAND:
    case AST_SPECIFICATION: ast_print_fortran_stmt(inner, stmt); break;
    case AST_RETURN: ast_print_expr(p, stmt->value); break;
    case AST_FORALL:
        ast_print_name(p, stmt->forall.mode);
        FOR_EACH (index, stmt->forall.indices) {
            ast_print_name(p, index->name);
            print_type(inner, index->range);
        }
        print_block(inner, &stmt->forall.block);
        break;
    }
}

static void print_module_contents(AstPrinter p, const AstModule *module) {
    FOR_EACH (import, module->imports) {
        ast_print_line(p, import->module.text ? "from" : "import");
        ast_print_name(p, import->module);
        fputs(import->module.text ? " import" : "", p.out);
        print_names(p, import->names);
    }
    if (module->exports.names.count) {
        ast_print_line(p, module->exports.is_qualified ? "export qualified" : "export");
        print_names(p, module->exports.names);
    }
    print_block(p, &module->block);
}

static void print_proc(AstPrinter p, const AstProc *proc) {
    print_signature(p, proc->signature);
    FOR_EACH (pragma, proc->pragmas) {
        ast_print_line(p, "pragma");
        ast_print_name(p, pragma->word);
        ast_print_name(p, pragma->argument);
    }
    if (proc->block)
        print_block(p, proc->block);
}

static void print_net_range(AstPrinter p, AstNetRange range) {
    if (range.name.text)
        print_form(p, range.name.text, range.low, range.high);
}

void ast_print_net(AstPrinter p, const AstNet *net) {
    FOR_EACH (coordinate, net->coordinates)
        print_net_range(p, *coordinate);
    FOR_EACH (direction, net->directions) {
        ast_print_line(p, "direction");
        ast_print_name(p, direction->name);
        print_net_range(p, direction->family);
    }
    ast_print_line(p, "neighbours");
    print_names(p, net->second_names);
    FOR_EACH (neighbour, net->neighbours)
        ast_print_expr(p, *neighbour);
}

static void print_decl(AstPrinter p, const AstDecl *decl) {
    static const char *const heads[] = {
        [AST_CONST] = "const",    [AST_TYPE] = "type",     [AST_VAR] = "var",
        [AST_PROC] = "procedure", [AST_MODULE] = "module", [AST_NET] = "net"};
    AstPrinter inner = ast_print_line(p, heads[decl->kind]);
    print_names(p, decl->names);
    switch (decl->kind) {
    case AST_CONST: ast_print_expr(p, decl->value); break;
    case AST_TYPE:
    case AST_VAR:
        if (decl->type) {
            fputs(" :", p.out);
            print_type(inner, decl->type);
        }
        break;
    case AST_PROC: print_proc(inner, decl->proc); break;
    case AST_MODULE: print_module_contents(inner, decl->module); break;
    case AST_NET: ast_print_net(inner, decl->net); break;
    }
}

void ast_print(const AstModule *module, FILE *out) {
    static const char *const heads[] = {[AST_PROGRAM] = "program",
                                        [AST_DEFINITION] = "definition",
                                        [AST_IMPLEMENTATION] = "implementation",
                                        [AST_LOCAL] = "module"};
    AstPrinter inner = ast_print_line((AstPrinter){out, 0}, heads[module->kind]);
    ast_print_name(inner, module->name);
    if (module->language.text)
        fprintf(out, " for \"%s\"", module->language.text);
    print_module_contents(inner, module);
    fputc('\n', out);
}
