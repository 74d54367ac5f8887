#include "driver/options.h"

#include "driver/option_table.h"
#include "lexer/notation.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREAD_LIMIT = 1024,
    OPERAND = 1,      // what getopt gives for a word that is no option
    FIRST_LONG = 256, // plus an OptionId: what it gives for a long option
};

typedef struct {
    Arena *arena;
    Options *options;
    bool given[OPTION_COUNT];
    Words operands; // the words before "--" that are no options
    Words rest;     // those after it
} Parser;

static const char *spelling(Arena *arena, OptionId option) {
    const OptionInfo *info = &option_table[option];
    return info->letter ? arena_format(arena, "-%c", info->letter)
                        : arena_format(arena, "--%s", info->name);
}

// The place of a value in a list "a|b|c", or -1.
static int find_choice(const char *choices, const char *value) {
    for (int place = 0; *choices; place++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return place;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static Status apply_choice(Options *options, OptionId option, const char *value) {
    const OptionInfo *info = &option_table[option];
    int choice = find_choice(info->value, value);
    if (choice < 0)
        return complain("--%s takes %s, not '%s'", info->name, info->value, value);
    if (option == OPTION_STAGE)
        options->stage = (Stage)choice;
    else if (option == OPTION_MODEL)
        options->model = (PramModel)(MODEL_EREW + choice);
    return STATUS_SUCCESS;
}

static Status apply_threads(Parser *parser, const char *value) {
    char *end;
    long count = strtol(value, &end, 10);
    if (*end || count < 1 || count > THREAD_LIMIT)
        return complain("--threads takes a number from 1 to %d, not '%s'", THREAD_LIMIT, value);
    parser->options->threads = arena_format(parser->arena, "%ld", count);
    return STATUS_SUCCESS;
}

static Status apply_define(Parser *parser, const char *definition) {
    const char *equals = strchr(definition, '=');
    if (!equals || equals == definition)
        return complain("-D takes NAME=VALUE, not '%s'", definition);
    Override added = {.name = arena_string(parser->arena, definition, equals - definition),
                      .value = equals + 1};
    FOR_EACH (earlier, parser->options->sema.overrides)
        if (strcmp(earlier->name, added.name) == 0) {
            *earlier = added;
            return STATUS_SUCCESS;
        }
    PUSH(parser->arena, &parser->options->sema.overrides, added);
    return STATUS_SUCCESS;
}

static Status apply(Parser *parser, OptionId option, const char *value) {
    Options *options = parser->options;
    Arena *arena = parser->arena;
    parser->given[option] = true;
    if (option_table[option].value && !*value)
        return complain("%s needs a value: %s", spelling(arena, option),
                        option_table[option].value);
    switch (option) {
    case OPTION_STAGE:
    case OPTION_MODEL:
    case OPTION_TARGET: return apply_choice(options, option, value);
    case OPTION_THREADS: return apply_threads(parser, value);
    case OPTION_DEFINE: return apply_define(parser, value);
    case OPTION_OUTPUT: options->output = value; break;
    case OPTION_JSON: options->format = FORMAT_JSON; break;
    case OPTION_DOT: options->format = FORMAT_DOT; break;
    case OPTION_RACES: options->races = true; break;
    case OPTION_COST: options->cost = true; break;
    case OPTION_TRACE: options->trace = true; break;
    case OPTION_INCLUDE: PUSH(arena, &options->sema.include_folders, value); break;
    case OPTION_LIBRARY_FOLDER: PUSH(arena, &options->library_folders, value); break;
    case OPTION_LIBRARY: PUSH(arena, &options->libraries, value); break;
    case OPTION_STATS: options->stats = true; break;
    case OPTION_NO_ELIM: options->keep_barriers = true; break;
    case OPTION_UNCHECKED: options->unchecked = true; break;
    case OPTION_FAST_MATH: options->fast_math = true; break;
    case OPTION_HELP: options->wants_help = true; break;
    case OPTION_VERSION: options->wants_version = true; break;
    case OPTION_COUNT: break;
    }
    return STATUS_SUCCESS;
}

// Operands are returned in their place, and a missing value is told from an unknown option.
static const char *short_options(Arena *arena) {
    const char *letters = "-:";
    for (const OptionInfo *info = option_table; info < option_table + OPTION_COUNT; info++)
        if (info->letter)
            letters = arena_format(arena, "%s%c%s", letters, info->letter, info->value ? ":" : "");
    return letters;
}

static const struct option *long_options(Arena *arena) {
    struct option *list = NEW_ARRAY(arena, struct option, OPTION_COUNT + 1);
    struct option *next = list;
    for (int option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = &option_table[option];
        if (info->name)
            *next++ = (struct option){info->name, info->value ? required_argument : no_argument,
                                      NULL, FIRST_LONG + option};
    }
    return list;
}

static OptionId option_with_code(int code) {
    if (code >= FIRST_LONG)
        return (OptionId)(code - FIRST_LONG);
    OptionId option = 0;
    while (option_table[option].letter != code)
        option++;
    return option;
}

static Status reject_option(Arena *arena, const char *word) {
    if (optopt >= FIRST_LONG)
        return complain("%s takes no value", spelling(arena, option_with_code(optopt)));
    return complain("unknown option '%s'; 'parc --help' lists the options",
                    optopt ? arena_format(arena, "-%c", optopt) : word);
}

static Status read_words(Parser *parser, int argc, char **argv) {
    const char *letters = short_options(parser->arena);
    const struct option *names = long_options(parser->arena);
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        Status status = STATUS_SUCCESS;
        if (code == OPERAND)
            PUSH(parser->arena, &parser->operands, optarg);
        else if (code == '?')
            status = reject_option(parser->arena, argv[optind - 1]);
        else if (code == ':')
            status = apply(parser, option_with_code(optopt), "");
        else
            status = apply(parser, option_with_code(code), optarg);
        if (status)
            return status;
    }
    for (int at = optind; at < argc; at++)
        PUSH(parser->arena, &parser->rest, argv[at]);
    return STATUS_SUCCESS;
}

static const char *take_first(Words *words) {
    if (words->count == 0)
        return NULL;
    words->count--;
    return *words->items++;
}

static Status read_command(Parser *parser) {
    const char *name = take_first(&parser->operands);
    if (name && strcmp(name, "help") == 0) {
        parser->options->wants_help = true;
        name = take_first(&parser->operands);
    }
    if (!name)
        return STATUS_SUCCESS;
    for (Command command = 0; command < COMMAND_NONE; command++)
        if (strcmp(name, command_table[command].name) == 0) {
            parser->options->command = command;
            return STATUS_SUCCESS;
        }
    if (strchr(name, '.'))
        return complain("a command comes before the file, as in 'parc run %s'", name);
    return complain("unknown command '%s'; 'parc --help' lists the commands", name);
}

static Status read_file_and_arguments(Parser *parser) {
    Options *options = parser->options;
    const CommandInfo *info = &command_table[options->command];
    bool runs = options->command == COMMAND_RUN || options->command == COMMAND_INTERP;
    options->file = take_first(parser->operands.count ? &parser->operands : &parser->rest);
    options->arguments = parser->rest;
    if (!options->file)
        return complain("no file is named; usage: parc %s %s", info->name, info->usage);
    const char *extra = take_first(&parser->operands);
    for (; extra && may_name_fortran(options->file) && may_name_fortran(extra);
         extra = take_first(&parser->operands))
        PUSH(parser->arena, &options->more_files, extra);
    if (!extra && !runs)
        extra = take_first(&parser->rest);
    if (extra)
        return complain("'%s' takes one file, so '%s' is too much%s", info->name, extra,
                        runs ? "; the program's own arguments go after '--'" : "");
    return STATUS_SUCCESS;
}

static Status check_combination(const Parser *parser) {
    Command command = parser->options->command;
    const char *name = command_table[command].name;
    for (int option = 0; option < FIRST_SHARED_OPTION; option++)
        if (parser->given[option] && !option_affects(option, command))
            return complain("'%s' has no option %s; see 'parc %s --help'", name,
                            spelling(parser->arena, option), name);
    if (parser->given[OPTION_JSON] && parser->given[OPTION_DOT])
        return complain("--json and --dot exclude each other");
    if (command == COMMAND_BUILD && (parser->given[OPTION_THREADS] || parser->given[OPTION_STATS]))
        complain("note: --threads and --stats are not built in; the program reads "
                 "PAR_THREADS=N and PAR_STATS=1");
    return STATUS_SUCCESS;
}

Status parse_options(Arena *arena, int argc, char **argv, Options *options) {
    *options = (Options){.command = COMMAND_NONE, .stage = STAGE_C};
    Parser parser = {.arena = arena, .options = options};
    Status status = read_words(&parser, argc, argv);
    if (!status)
        status = read_command(&parser);
    if (status || options->wants_help || options->wants_version)
        return status;
    if (options->command == COMMAND_NONE) {
        print_help(COMMAND_NONE, stderr);
        return STATUS_USAGE;
    }
    status = read_file_and_arguments(&parser);
    return status ? status : check_combination(&parser);
}
