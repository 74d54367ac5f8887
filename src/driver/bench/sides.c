// The sides that the files, --compare and --command name.
#include "driver/bench/bench.h"
#include "driver/command.h"
#include "driver/process.h"
#include "lexer/notation.h"
#include "parser/fortran_parser.h"

#include <string.h>

// A file that cannot be read or parsed counts as a program, so that its build says what is wrong.
static bool is_fortran_part(Arena *arena, const char *path) {
    const Source *source = may_name_fortran(path) ? source_read(arena, path) : NULL;
    AstUnits units = {0};
    if (!source || source_notation(source) == NOTATION_MODULA ||
        !parse_fortran(&(Diagnostics){.arena = arena}, &(Names){0}, source, &(Sources){0}, &units))
        return false;
    FOR_EACH (unit, units)
        if ((*unit)->kind == UNIT_PROGRAM)
            return false;
    return true;
}

static Words sort_out_programs(Bench *bench) {
    Words programs = {0};
    FOR_EACH (file, bench->compilation->options.operands)
        PUSH(bench->arena, is_fortran_part(bench->arena, *file) ? &bench->parts : &programs, *file);
    if (programs.count == 0) // its build will miss the main program
        PUSH(bench->arena, &programs, bench->parts.items[--bench->parts.count]);
    return programs;
}

// The folder is left out, unless it takes that to tell two programs apart.
static const char *label_of(Words programs, const char *file) {
    FOR_EACH (other, programs)
        if (strcmp(*other, file) != 0 && strcmp(basename(*other), basename(file)) == 0)
            return file;
    return basename(file);
}

// A constant that no program has is given to all, which then refuse it.
static void find_lacking(const Bench *bench, Words programs, bool **lacks) {
    for (size_t k = 0; k < bench->sweeps.count && programs.count > 1; k++) {
        size_t lacking = 0;
        for (size_t place = 0; place < programs.count; place++)
            lacking += lacks[place][k] =
                lacks_constant(bench, programs.items[place], bench->sweeps.items[k].name);
        for (size_t place = 0; place < programs.count && lacking == programs.count; place++)
            lacks[place][k] = false;
    }
}

static Status add_variants(Bench *bench, Side plain) {
    Words switches = option_values(bench->arena, &bench->compilation->options, "compare");
    PUSH(bench->arena, &bench->sides, plain);
    FOR_EACH (name, switches) {
        Side variant = plain;
        bool *changed = strcmp(*name, "no-elim") == 0 ? &variant.keep_barriers : &variant.unchecked;
        if (*changed)
            return complain("--compare %s times both ways, so leave --%s out", *name, *name);
        *changed = true;
        variant.label = arena_format(bench->arena, "%s --%s", plain.label, *name);
        PUSH(bench->arena, &bench->sides, variant);
    }
    return STATUS_SUCCESS;
}

static Status add_commands(Bench *bench) {
    Words lines = option_values(bench->arena, &bench->compilation->options, "command");
    FOR_EACH (line, lines) {
        Side side = bench->sides.items[0];
        side.label = *line;
        append_split(bench->arena, &side.command, *line);
        const char *name = side.command.count ? side.command.items[0] : "";
        if (!strchr(name, '{') && !find_in_path(bench->arena, name))
            return complain("--command: '%s' is not found, or is not executable", name);
        PUSH(bench->arena, &bench->sides, side);
    }
    return STATUS_SUCCESS;
}

Status choose_sides(Bench *bench) {
    const Options *options = &bench->compilation->options;
    if (options->operands.count == 0)
        return complain("no file is named; usage: parc bench %s", options->command->usage);
    Words programs = sort_out_programs(bench);
    bool **lacks = NEW_ARRAY(bench->arena, bool *, programs.count);
    for (size_t place = 0; place < programs.count; place++)
        lacks[place] = NEW_ARRAY(bench->arena, bool, bench->sweeps.count);
    find_lacking(bench, programs, lacks);

    Status status = STATUS_SUCCESS;
    for (size_t place = 0; place < programs.count && !status; place++) {
        const char *file = programs.items[place];
        status =
            add_variants(bench, (Side){label_of(programs, file), file, place,
                                       .keep_barriers = options->keep_barriers,
                                       .unchecked = options->unchecked, .lacks = lacks[place]});
    }
    return status ? status : add_commands(bench);
}
