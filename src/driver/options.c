#include "driver/options.h"

#include "driver/command.h"
#include "lexer/notation.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    RANK_LIMIT = 1 << 20,
    OPERAND = 1,      // what getopt gives for a word that is no option
    FIRST_LONG = 256, // plus its place in the parser's list: what it gives for a long option
};

typedef struct {
    Arena *arena;
    Options *options;
    VEC(const OptionInfo *) known;
    const char *letters; // the same for getopt
    struct option *names;
    Words operands; // the words before "--" that are no options
    Words rest;     // those after it
} Parser;

static const char *spelling(Arena *arena, const OptionInfo *info) {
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

// ---- The values of options

Status read_number(const char *option, const char *text, int64_t least, int64_t most,
                   int64_t *number) {
    if (!text)
        return STATUS_SUCCESS;
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        return complain("--%s takes a number from %" PRId64 " to %" PRId64 ", not '%s'", option,
                        least, most, text);
    *number = value;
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

static Status apply_shared(Parser *parser, SharedOption option, const char *value) {
    const OptionInfo *info = &shared_options[option];
    Options *options = parser->options;
    Arena *arena = parser->arena;
    switch (option) {
    case OPTION_THREADS: return read_number(info->name, value, 1, THREAD_LIMIT, &options->threads);
    case OPTION_RANKS: return read_number(info->name, value, 1, RANK_LIMIT, &options->ranks);
    case OPTION_DEFINE: return apply_define(parser, value);
    case OPTION_TARGET: options->target = (Target)find_choice(info->value, value); break;
    case OPTION_INCLUDE: PUSH(arena, &options->sema.include_folders, value); break;
    case OPTION_LIBRARY_FOLDER: PUSH(arena, &options->library_folders, value); break;
    case OPTION_LIBRARY: PUSH(arena, &options->libraries, value); break;
    case OPTION_STATS: options->stats = true; break;
    case OPTION_NO_ELIM: options->keep_barriers = true; break;
    case OPTION_UNCHECKED: options->unchecked = true; break;
    case OPTION_FAST_MATH: options->fast_math = true; break;
    case OPTION_HELP: options->wants_help = true; break;
    case OPTION_VERSION: options->wants_version = true; break;
    case SHARED_OPTION_COUNT: break;
    }
    return STATUS_SUCCESS;
}

static Status apply(Parser *parser, const OptionInfo *info, const char *value) {
    const char *name = spelling(parser->arena, info);
    if (info->value && !*value)
        return complain("%s needs a value: %s", name, info->value);
    if (info->value && strchr(info->value, '|') && find_choice(info->value, value) < 0)
        return complain("%s takes %s, not '%s'", name, info->value, value);
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        if (info == &shared_options[option])
            return apply_shared(parser, option, value);
    PUSH(parser->arena, &parser->options->own,
         (GivenOption){info->name ? info->name : name + 1, value});
    return STATUS_SUCCESS;
}

Words option_values(Arena *arena, const Options *options, const char *name) {
    Words values = {0};
    FOR_EACH (given, options->own)
        if (strcmp(given->name, name) == 0)
            PUSH(arena, &values, given->value);
    return values;
}

const char *option_value(const Options *options, const char *name) {
    const char *value = NULL;
    FOR_EACH (given, options->own)
        if (strcmp(given->name, name) == 0)
            value = given->value;
    return value;
}

int option_choice(const Options *options, const char *name, int otherwise) {
    const char *value = option_value(options, name);
    FOR_EACH_OWN_OPTION (info, options->command)
        if (value && info->name && strcmp(info->name, name) == 0)
            return find_choice(info->value, value);
    return otherwise;
}

Status require_file(const Options *options, const char *name) {
    const char *path = option_value(options, name);
    if (path && strcmp(path, "-") == 0)
        return complain("standard output has another use, so --%s needs a file", name);
    return STATUS_SUCCESS;
}

Status require_two_files(const Options *options, const char *name, const char *other) {
    const char *first = option_value(options, name);
    const char *second = option_value(options, other);
    if (first && second && (strcmp(first, second) == 0 || is_same_file(first, second)))
        return complain("--%s and --%s name the same file", name, other);
    return STATUS_SUCCESS;
}

// ---- getopt

// Operands are returned in their place, and a missing value is told from an unknown option.
static void start_reading(Parser *parser, const Command *command) {
    Arena *arena = parser->arena;
    parser->known.count = 0;
    FOR_EACH_OWN_OPTION (info, command)
        PUSH(arena, &parser->known, info);
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        if (!command_hides(command, &shared_options[option]))
            PUSH(arena, &parser->known, &shared_options[option]);
    parser->letters = "-:";
    parser->names = NEW_ARRAY(arena, struct option, parser->known.count + 1);
    struct option *next = parser->names;
    for (size_t k = 0; k < parser->known.count; k++) {
        const OptionInfo *info = parser->known.items[k];
        if (info->letter)
            parser->letters = arena_format(arena, "%s%c%s", parser->letters, info->letter,
                                           info->value ? ":" : "");
        if (info->name)
            *next++ = (struct option){info->name, info->value ? required_argument : no_argument,
                                      NULL, FIRST_LONG + (int)k};
    }
    optind = 0;
}

static int next_code(const Parser *parser, int argc, char **argv) {
    return getopt_long(argc, argv, parser->letters, parser->names, NULL);
}

static const OptionInfo *option_with_code(const Parser *parser, int code) {
    if (code >= FIRST_LONG)
        return parser->known.items[code - FIRST_LONG];
    const OptionInfo *const *info = parser->known.items;
    while ((*info)->letter != code)
        info++;
    return *info;
}

static bool is_option_of_any_command(Arena *arena, const char *word) {
    for (const Command *const *command = commands; *command; command++)
        FOR_EACH_OWN_OPTION (info, *command)
            if (strcmp(word, spelling(arena, info)) == 0 ||
                (info->name && strcmp(word + 2, info->name) == 0))
                return true;
    return false;
}

static Status reject_option(const Parser *parser, const char *text) {
    Arena *arena = parser->arena;
    if (optopt >= FIRST_LONG)
        return complain("%s takes no value", spelling(arena, option_with_code(parser, optopt)));
    const char *word =
        optopt ? arena_format(arena, "-%c", optopt) : arena_string(arena, text, strcspn(text, "="));
    const Command *command = parser->options->command;
    if (command && is_option_of_any_command(arena, word))
        return complain("'%s' has no option %s; see 'parc %s --help'", command->name, word,
                        command->name);
    return complain("unknown option '%s'; 'parc --help' lists the options", word);
}

// ---- The words

// The command decides which options there are, so a first reading looks for it alone.
static const Command *find_command(Parser *parser, int argc, char **argv) {
    start_reading(parser, NULL);
    for (int code; (code = next_code(parser, argc, argv)) != -1;)
        for (const Command *const *command = commands; code == OPERAND && *command; command++)
            if (strcmp(optarg, (*command)->name) == 0)
                return *command;
    return NULL;
}

static Status read_words(Parser *parser, int argc, char **argv) {
    start_reading(parser, parser->options->command);
    for (int code; (code = next_code(parser, argc, argv)) != -1;) {
        Status status = STATUS_SUCCESS;
        if (code == OPERAND)
            PUSH(parser->arena, &parser->operands, optarg);
        else if (code == '?')
            status = reject_option(parser, argv[optind - 1]);
        else if (code == ':')
            status = apply(parser, option_with_code(parser, optopt), "");
        else
            status = apply(parser, option_with_code(parser, code), optarg ? optarg : "");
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
    const Command *command = parser->options->command;
    const char *name = take_first(&parser->operands);
    if (name && strcmp(name, "help") == 0) {
        parser->options->wants_help = true;
        name = take_first(&parser->operands);
    }
    if (!name || (command && strcmp(name, command->name) == 0))
        return STATUS_SUCCESS;
    if (strchr(name, '.'))
        return complain("a command comes before the file, as in 'parc run %s'", name);
    return complain("unknown command '%s'; 'parc --help' lists the commands", name);
}

static Status read_program(Parser *parser) {
    Options *options = parser->options;
    const Command *command = options->command;
    bool runs = command->operands == TAKES_PROGRAM_AND_ARGUMENTS;
    options->file = take_first(parser->operands.count ? &parser->operands : &parser->rest);
    options->arguments = parser->rest;
    if (!options->file)
        return complain("no file is named; usage: parc %s %s", command->name, command->usage);
    const char *extra = take_first(&parser->operands);
    for (; extra && may_name_fortran(options->file) && may_name_fortran(extra);
         extra = take_first(&parser->operands))
        PUSH(parser->arena, &options->more_files, extra);
    if (!extra && !runs)
        extra = take_first(&parser->rest);
    if (extra)
        return complain("'%s' takes one file, so '%s' is too much%s", command->name, extra,
                        runs ? "; the program's own arguments go after '--'" : "");
    return STATUS_SUCCESS;
}

static Status read_operands(Parser *parser) {
    Options *options = parser->options;
    switch (options->command->operands) {
    case TAKES_PROGRAM:
    case TAKES_PROGRAM_AND_ARGUMENTS: return read_program(parser);
    case TAKES_WORDS:
        options->operands = parser->operands;
        options->arguments = parser->rest;
        break;
    case TAKES_NOTHING:
        if (parser->operands.count || parser->rest.count)
            return complain("'%s' takes no file", options->command->name);
        break;
    }
    return STATUS_SUCCESS;
}

Status parse_options(Arena *arena, int argc, char **argv, Options *options) {
    Parser parser = {.arena = arena, .options = options};
    *options = (Options){.command = find_command(&parser, argc, argv)};
    Status status = read_words(&parser, argc, argv);
    if (!status)
        status = read_command(&parser);
    if (status || options->wants_help || options->wants_version)
        return status;
    if (!options->command) {
        print_help(NULL, stderr);
        return STATUS_USAGE;
    }
    options->output = option_value(options, "output");
    return read_operands(&parser);
}
