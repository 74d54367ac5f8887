// The completions for fish.
#include "describe.h"

static void print_option(Arena *arena, const Command *command, const OptionInfo *option) {
    static const char *const offers[] = {[VALUE_NONE] = "",
                                         [VALUE_CHOICE] = " -x -a",
                                         [VALUE_FOLDER] = " -x -a '(__fish_complete_directories)'",
                                         [VALUE_FILE] = " -r -F",
                                         [VALUE_FREE] = " -x"};
    printf("complete -c parc -n '__fish_seen_subcommand_from %s'", command->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->name)
        printf(" -l %s", option->name);
    fputs(offers[value_kind(option)], stdout);
    if (value_kind(option) == VALUE_CHOICE)
        printf(" '%s'", choices_of(arena, option));
    printf(" -d '%s'\n", escaped(arena, option->help, "\\'"));
}

void print_fish(Arena *arena) {
    puts("complete -c parc -f");
    for (const Command *const *command = commands; *command; command++) {
        const char *name = (*command)->name;
        printf("complete -c parc -n __fish_use_subcommand -a %s -d '%s'\n", name,
               escaped(arena, (*command)->help, "\\'"));
        if (takes_files(*command))
            printf("complete -c parc -n '__fish_seen_subcommand_from %s' -F\n", name);
        OptionList options = options_of(arena, *command);
        FOR_EACH (option, options)
            print_option(arena, *command, *option);
    }
}
