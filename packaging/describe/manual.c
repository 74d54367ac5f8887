// The commands and options, in roff.
#include "describe.h"

static void print_option(Arena *arena, const OptionInfo *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR%s", option->letter, option->name ? ", " : "");
    if (option->name)
        printf("\\fB\\-\\-%s\\fR", escaped(arena, option->name, "-"));
    if (option->value)
        printf(" \\fI%s\\fR", escaped(arena, option->value, "\\-"));
    printf("\n\\&%s\n", escaped(arena, option->help, "\\-"));
}

void print_manual(Arena *arena) {
    puts(".SH COMMANDS");
    for (const Command *const *command = commands; *command; command++) {
        printf(".SS \"parc %s %s\"\n%s.\n", (*command)->name,
               escaped(arena, (*command)->usage, "\\-"), escaped(arena, (*command)->help, "\\-"));
        FOR_EACH_OWN_OPTION (option, *command)
            print_option(arena, option);
    }
    puts(".SH OPTIONS\nEvery command accepts these, and ignores those that do not concern it.");
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        print_option(arena, &shared_options[option]);
}
