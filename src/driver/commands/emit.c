// parc emit
#include "driver/command.h"

static Status emit_syntax_tree(Compilation *c) {
    Draft draft;
    bool is_sound = print_syntax_tree(&c->diagnostics, c->source, draft_open(&draft));
    FOR_EACH (file, c->options.sema.more_files)
        is_sound &= print_syntax_tree(&c->diagnostics, *file, draft.stream);
    Bytes text = draft_close(c->arena, &draft);
    flush_diagnostics(c);
    return is_sound ? deliver_text(c->arena, &c->options, NULL, text) : STATUS_REJECTED;
}

static int emit(Compilation *c) {
    Stage stage = (Stage)option_choice(&c->options, "stage", STAGE_C);
    if (stage == STAGE_ASYNC) // that listing is a program for any target
        c->options.target = TARGET_THREADS;
    Status status = stage == STAGE_AST ? read_sources(c) : check_sources(c);
    if (status)
        return status;
    if (stage == STAGE_AST)
        return emit_syntax_tree(c);
    return deliver_text(c->arena, &c->options, c->program, text_of_stage(c, stage));
}

static const OptionInfo options[] = {
    OUTPUT_OPTION,
    {0, "stage", "ast|ir|async|c", "what to print (default: c)"},
    {0},
};

const Command emit_command = {
    .name = "emit",
    .usage = "FILE [--stage STAGE]",
    .help = "Print a stage of the compilation",
    .operands = TAKES_PROGRAM,
    .options = options,
    .shared = OPTIONS_FOR_LOWERING | 1 << OPTION_TARGET,
    .carry_out = emit,
};
