// Input and output statements. Each becomes the run of calls that stdlib/FortranIO.par describes.
#include "runtime/library/fortran.h"
#include "sema/fortran/statements.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *word;
    Expr *state; // the FortranIO.Statement
    bool is_input;
    const AstExpr *unit, *format, *status, *message, *jumps[3];
    AstExprs answers; // specifiers that are set at the end
} Transfer;

static const char *const jump_words[] = {"err", "end", "eor"};

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static Expr *keyword_text(Translator *t, const char *word) {
    char *text = arena_format(t->arena, "%s", word);
    for (char *at = text; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return string_expr(t, text, strlen(text));
}

// ---- Formats

void check_format(Translator *t, Text format, Span span) {
    int64_t at;
    const char *problem = par_lib_format_problem(format.bytes, (int64_t)format.length, &at);
    if (problem)
        report_error(t->diagnostics, span, "this format is malformed: %s", problem);
}

// All its characters, as one text.
static Expr *characters_of(Translator *t, const Value *texts, Body *copy_back) {
    if (texts->rank == 0)
        return texts->expr;
    return flat_view(t, contiguous_array(t, texts, copy_back), texts->rank + 1,
                     product_of(t, size_of(t, texts), text_length(t, texts)));
}

static Expr *labelled_format(Translator *t, const AstExpr *label) {
    const AstStmt *stmt = label->number <= INT32_MAX
                              ? labelled_statement(t->at.space->owner, (int)label->number)
                              : NULL;
    if (!stmt || stmt->kind != AST_COMMAND || strcmp(stmt->command->word.text, "format") != 0)
        return ERROR(t, label->span, "no FORMAT has this label");
    Text text = stmt->command->items.items[0]->string;
    return string_expr(t, text.bytes, text.length);
}

static void use_format(Translator *t, const Transfer *transfer) {
    const AstExpr *ast = transfer->format;
    if (is_star(ast))
        emit_eval(t, call_library(t, "IO.UseListFormat", transfer->state));
    if (!ast || is_star(ast))
        return;
    Value *value = ast->kind == AST_WHOLE
                       ? NULL
                       : require_class(t, translate_expr(t, ast), CLASS_CHARACTER, "a format");
    Expr *text = value                    ? characters_of(t, value, NULL)
                 : ast->kind == AST_WHOLE ? labelled_format(t, ast)
                                          : NULL;
    if (value && text->kind == EXPR_STRING)
        check_format(t, (Text){text->string.bytes, text->string.length}, ast->span);
    if (text)
        emit_eval(t, call_library(t, "IO.UseFormat", transfer->state, text));
}

// ---- Items

static void put_scalar(Translator *t, Expr *state, Value *item) {
    Expr *kind = whole(t, item->type.kind);
    if (item->type.class == CLASS_COMPLEX) {
        emit_eval(t, call_library(t, "IO.PutComplex", state, complex_part(t, item, false),
                                  complex_part(t, item, true), kind));
        return;
    }
    static const char *const names[] = {[CLASS_INTEGER] = "IO.PutInteger",
                                        [CLASS_REAL] = "IO.PutReal",
                                        [CLASS_LOGICAL] = "IO.PutLogical",
                                        [CLASS_CHARACTER] = "IO.PutText"};
    emit_eval(t, call_library(t, names[item->type.class], state, stored_form(t, item, NULL), kind));
}

static void get_scalar(Translator *t, Expr *state, const Value *item) {
    static const struct {
        const char *test, *value;
        DataType type;
    } ways[] = {
        [CLASS_INTEGER] = {"IO.GetsInteger", "IO.IntegerValue", {CLASS_INTEGER, 8, NULL}},
        [CLASS_REAL] = {"IO.GetsReal", "IO.RealValue", {CLASS_REAL, 8, NULL}},
        [CLASS_COMPLEX] = {"IO.GetsComplex", "IO.RealValue", {CLASS_COMPLEX, 8, NULL}},
        [CLASS_LOGICAL] = {"IO.GetsLogical", "IO.LogicalValue", {CLASS_LOGICAL, 4, NULL}},
    };
    TypeClass class = item->type.class;
    if (class == CLASS_CHARACTER) {
        emit_eval(t, call_library(t, "IO.GetText", state, item->expr));
        return;
    }
    Body *outer = open_code(t);
    Expr *value = call_library(t, ways[class].value, state);
    if (class == CLASS_COMPLEX)
        value = complex_of(t, 8, value, call_library(t, "IO.ImaginaryValue", state));
    store_scalar(t, item, scalar_value(t, ways[class].type, value));
    emit_if(t, call_library(t, ways[class].test, state, whole(t, item->type.kind)), outer);
}

static bool can_transfer(Translator *t, const Value *value) {
    if (value->type.class != CLASS_SEMAPHORE && !has_allocatable_parts(value->type))
        return true;
    return ERROR(t, value->span, "%s cannot be read or written as a whole",
                 describe_operand(t, value));
}

static void transfer_value(Translator *t, const Transfer *transfer, const Value *value) {
    if (!can_transfer(t, value))
        return;
    Traversal traversal = begin_traversal(t, value);
    Value *item = element_at(t, value, traversal.positions);
    if (item->type.derived) {
        item->expr = item->is_variable ? frozen_place(t, item->expr) : saved(t, item->expr);
        FOR_EACH (component, item->type.derived->components->entities)
            transfer_value(t, transfer,
                           unchecked_whole_value(t, component_storage(t, item, *component)));
    } else if (transfer->is_input) {
        get_scalar(t, transfer->state, item);
    } else {
        put_scalar(t, transfer->state, item);
    }
    end_in_order(t, &traversal);
}

// In bytes, as an unformatted record holds it.
static Expr *record_length(Translator *t, const Value *value) {
    DataType type = value->type;
    Expr *each = type.class == CLASS_CHARACTER
                     ? text_length(t, value)
                     : whole(t, type.kind << (type.class == CLASS_COMPLEX));
    for (size_t k = 0; type.derived && k < type.derived->components->entities.count; k++) {
        Storage *component = component_storage(t, variable_value(t, type, value->expr),
                                               type.derived->components->entities.items[k]);
        each = sum_of(t, each, record_length(t, unchecked_whole_value(t, component)));
    }
    return product_of(t, size_of(t, value), each);
}

// An array that lies in memory as it does in the file is first offered to its owners.
static void transfer_item(Translator *t, const Transfer *transfer, const Value *value) {
    if (transfer->format || t->at.region || value->rank == 0 || !value->is_variable ||
        !value->is_contiguous || value->type.class > CLASS_COMPLEX) {
        transfer_value(t, transfer, value);
        return;
    }
    const Type *bytes = vector_type(t, &type_char, whole(t, 1), frozen(t, record_length(t, value)));
    Expr *is_moved =
        call_library(t, transfer->is_input ? "IO.GetsSpread" : "IO.PutsSpread", transfer->state,
                     view_of(t, contiguous_array(t, value, NULL), bytes));
    Body *outer = open_code(t);
    transfer_value(t, transfer, value);
    emit_if(t, operate_on(t, OP_NOT, is_moved), outer);
}

static void transfer_items(Translator *t, const Transfer *transfer, AstExprs items) {
    FOR_EACH (item, items) {
        Body *outer = open_code(t);
        if ((*item)->kind == AST_IMPLIED_DO) {
            Counting loop;
            begin_counting(t, &loop, (*item)->implied);
            transfer_items(t, transfer, (*item)->implied->items);
            end_counting(t, &loop);
        } else {
            t->at.freezes = transfer->is_input;
            const Value *value = transfer->is_input ? translate_variable(t, *item, "what is read")
                                                    : translate_expr(t, *item);
            t->at.freezes = false;
            if (value)
                transfer_item(t, transfer, value);
        }
        resume_code(t, close_code(t, outer));
    }
}

// ---- Specifiers

static void specify(Translator *t, const Transfer *transfer, const char *word, const AstExpr *ast) {
    bool is_number = is_among(word, "unit rec recl pos");
    Expr *value = translate_scalar(t, ast, is_number ? CLASS_INTEGER : CLASS_CHARACTER,
                                   keyword_text(t, word)->string.bytes);
    if (value)
        emit_eval(t, call_library(t, is_number ? "IO.SpecifyNumber" : "IO.SpecifyText",
                                  transfer->state, keyword_text(t, word), value));
}

static const char *specifiers_of(const char *statement) {
    return is_among(statement, "read write") ? "rec pos advance delim blank pad"
           : is_among(statement, "open")
               ? "file status form access action position delim blank pad recl"
           : is_among(statement, "close")   ? "status"
           : is_among(statement, "inquire") ? "file"
                                            : "";
}

static const char *answers_of(const char *statement) {
    return is_among(statement, "inquire")
               ? "exist opened named number pos recl nextrec size name access sequential direct "
                 "form "
                 "formatted "
                 "unformatted blank position action read write readwrite delim pad"
           : is_among(statement, "open") ? "newunit"
           : is_among(statement, "read") ? "size"
                                         : "";
}

static const AstExpr **slot_for(Transfer *transfer, const char *word) {
    for (size_t k = 0; k < (transfer->is_input ? COUNT_OF(jump_words) : 1); k++)
        if (is_among(word, jump_words[k]))
            return &transfer->jumps[k];
    return is_among(word, "unit")                                            ? &transfer->unit
           : is_among(word, "iostat")                                        ? &transfer->status
           : is_among(word, "iomsg")                                         ? &transfer->message
           : is_among(word, "fmt") && is_among(transfer->word, "read write") ? &transfer->format
                                                                             : NULL;
}

static void read_controls(Translator *t, Transfer *transfer, AstExprs controls) {
    for (size_t k = 0; k < controls.count; k++) {
        AstExpr *ast = controls.items[k];
        bool has_keyword = ast->kind == AST_KEYWORD;
        const char *word = has_keyword ? ast->keyword.name.text
                           : k == 0    ? "unit"
                           : k == 1    ? "fmt"
                                       : "?";
        const AstExpr **slot = slot_for(transfer, word);
        if (slot && !*slot)
            *slot = has_keyword ? ast->keyword.value : ast;
        else if (is_among(word, specifiers_of(transfer->word)))
            specify(t, transfer, word, ast->keyword.value);
        else if (is_among(word, answers_of(transfer->word)))
            PUSH(t->arena, &transfer->answers, ast);
        else
            report_error(t->diagnostics, ast->span,
                         slot ? "this is specified twice" : "this specifier is not supported in %s",
                         keyword_text(t, transfer->word)->string.bytes);
    }
}

static Value *scalar_variable(Translator *t, const AstExpr *ast, TypeClass class,
                              const char *word) {
    const char *role = keyword_text(t, word)->string.bytes;
    return require_scalar(t, require_class(t, translate_variable(t, ast, role), class, role), role);
}

static void answer(Translator *t, const Transfer *transfer, const AstExpr *specifier) {
    const char *word = specifier->keyword.name.text;
    DataType type = is_among(word, "exist opened named")                     ? default_logical
                    : is_among(word, "number pos recl nextrec size newunit") ? default_integer
                                                                             : default_character;
    const Value *variable = scalar_variable(t, specifier->keyword.value, type.class, word);
    Expr *name = keyword_text(t, word);
    if (variable && type.class == CLASS_CHARACTER)
        emit_eval(t, call_library(t, "IO.InquireText", transfer->state, name, variable->expr));
    else if (variable)
        store_scalar(t, variable,
                     scalar_value(t, type,
                                  call_library(t,
                                               type.class == CLASS_LOGICAL ? "IO.InquireLogical"
                                                                           : "IO.InquireNumber",
                                               transfer->state, name)));
}

static void conclude(Translator *t, const Transfer *transfer) {
    FOR_EACH (specifier, transfer->answers)
        answer(t, transfer, *specifier);
    const Value *message =
        transfer->message ? scalar_variable(t, transfer->message, CLASS_CHARACTER, "iomsg") : NULL;
    if (message)
        emit_eval(t, call_library(t, "IO.GetMessage", transfer->state, message->expr));
    int handled = 0;
    for (size_t k = 0; k < COUNT_OF(jump_words); k++)
        handled |= (transfer->status || transfer->jumps[k]) << k;
    Expr *outcome = call_library(t, "IO.Conclude", transfer->state, whole(t, handled));
    if (!handled) {
        emit_eval(t, outcome);
        return;
    }
    outcome = saved(t, outcome);
    const Value *status =
        transfer->status ? scalar_variable(t, transfer->status, CLASS_INTEGER, "iostat") : NULL;
    if (status)
        store_scalar(t, status, scalar_value(t, default_integer, outcome));
    for (int k = 0; k < (int)COUNT_OF(jump_words); k++)
        if (transfer->jumps[k])
            emit(t, stmt_if(t->arena,
                            operate(t, k == 0 ? OP_GREATER : OP_EQUAL, outcome, whole(t, -k)),
                            jump_to(t, transfer->jumps[k]), (Body){0}));
}

// ---- Statements

static void translate_data_transfer(Translator *t, const Transfer *transfer, AstExprs items) {
    enum { STANDARD_OUTPUT = 6 };
    Value *unit =
        !transfer->unit || is_star(transfer->unit) ? NULL : translate_expr(t, transfer->unit);
    bool is_internal = unit && unit->type.class == CLASS_CHARACTER;
    Body copy_back = {0};
    if (is_internal && !transfer->is_input && !require_changeable(t, unit, "an internal file"))
        return;
    Expr *records =
        is_internal
            ? frozen_place(t, characters_of(t, unit, transfer->is_input ? NULL : &copy_back))
            : NULL;
    if (!is_internal &&
        require_scalar(t, require_class(t, unit, CLASS_INTEGER, "a unit"), "a unit"))
        emit_eval(t, call_library(t, "IO.SpecifyNumber", transfer->state, keyword_text(t, "unit"),
                                  unit->expr));
    if (transfer->is_input && !is_internal && t->at.region) {
        report_error(t->diagnostics, t->at.span, "READ reads input, which cannot be done inside %s",
                     t->at.sweep ? "a FORALL" : "a parallel part");
        report_hint(t->diagnostics, "read it into an array beforehand");
    }
    use_format(t, transfer);
    const char *name = transfer->is_input ? (is_internal ? "IO.ReadInternal" : "IO.ReadUnit")
                       : is_internal      ? "IO.WriteInternal"
                       : !unit || is_whole_constant(unit->expr, STANDARD_OUTPUT) ? "IO.Print"
                                                                                 : "IO.WriteUnit";
    Expr *start =
        call_library(t, name, transfer->state, records, is_internal ? text_length(t, unit) : NULL);
    if (transfer->is_input)
        emit_eval(t, start);
    transfer_items(t, transfer, items);
    emit_eval(t, transfer->is_input ? call_library(t, "IO.FinishRead", transfer->state) : start);
    resume_code(t, copy_back);
}

static void inquire_length(Translator *t, const AstExpr *target, AstExprs items) {
    Expr *length = whole(t, 0);
    FOR_EACH (item, items) {
        const Value *value = translate_expr(t, *item);
        length =
            value && can_transfer(t, value) ? sum_of(t, length, record_length(t, value)) : length;
    }
    emit_assignment(t, scalar_variable(t, target, CLASS_INTEGER, "iolength"),
                    scalar_value(t, default_integer, length));
}

void translate_input_output(Translator *t, const AstCommand *command) {
    const char *word = command->word.text;
    const AstExpr *sole = command->controls.count == 1 ? command->controls.items[0] : NULL;
    if (is_among(word, "inquire") && sole && sole->kind == AST_KEYWORD &&
        is_among(sole->keyword.name.text, "iolength")) {
        inquire_length(t, sole->keyword.value, command->items);
        return;
    }
    Transfer transfer = {word, new_local(t, "statement", library_type(t, "IO.Statement")),
                         .is_input = is_among(word, "read")};
    bool moves_data = is_among(word, "read write print");
    emit_eval(t, call_library(t, "IO.Start", transfer.state));
    read_controls(t, &transfer, command->controls);
    AstExprs items = command->items;
    if (command->controls.count == 0 && items.count > 0) { // the short form
        *(moves_data ? &transfer.format : &transfer.unit) = *items.items++;
        items.count--;
    }
    if (moves_data ? !transfer.unit && (!transfer.format || command->controls.count > 0 ||
                                        is_among(word, "write"))
                   : !transfer.unit && !is_among(word, "open inquire")) {
        report_error(t->diagnostics, t->at.span, "this statement needs a %s",
                     is_among(word, "print") ? "format, or *" : "unit");
    } else if (moves_data) {
        translate_data_transfer(t, &transfer, items);
    } else if (items.count > 0) {
        report_error(t->diagnostics, items.items[0]->span, "this statement takes no list");
    } else {
        if (transfer.unit)
            specify(t, &transfer, "unit", transfer.unit);
        if (!is_among(word, "inquire"))
            emit_eval(t,
                      call_library(t, arena_format(t->arena, "IO.%c%s", toupper(word[0]), word + 1),
                                   transfer.state));
    }
    conclude(t, &transfer);
}
