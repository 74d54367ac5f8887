// The tables that packaging/completion.bash consults.
#include "describe.h"

static void print_entries(Arena *arena, const char *command, const OptionInfo *option) {
    static const char *const offers[] = {
        [VALUE_NONE] = "", [VALUE_FOLDER] = "-d", [VALUE_FILE] = "-f", [VALUE_FREE] = "-"};
    ValueKind kind = value_kind(option);
    const char *offer = kind == VALUE_CHOICE ? choices_of(arena, option) : offers[kind];
    if (option->letter)
        printf("    ['%s -%c']='%s'\n", command, option->letter, offer);
    if (option->name)
        printf("    ['%s --%s']='%s'\n", command, option->name, offer);
}

void print_bash(Arena *arena) {
    puts("declare -gA _parc_commands=(");
    for (const Command *const *command = commands; *command; command++)
        printf("    [%s]='%s'\n", (*command)->name, takes_files(*command) ? "-f" : "-");
    puts(")\ndeclare -gA _parc_options=(");
    for (const Command *const *command = commands; *command; command++) {
        OptionList options = options_of(arena, *command);
        FOR_EACH (option, options)
            print_entries(arena, (*command)->name, *option);
    }
    puts(")");
}
