// The completion function for zsh.
#include "describe.h"

// Text in double quotes, from which _arguments takes another level of backslashes.
static const char *in_spec(Arena *arena, const char *text) {
    return escaped(arena, escaped(arena, text, "\\[]:"), "\\\"$`");
}

static const char *value_spec(Arena *arena, const OptionInfo *option) {
    static const char *const actions[] = {
        [VALUE_FOLDER] = "_files -/", [VALUE_FILE] = "_files", [VALUE_FREE] = " "};
    ValueKind kind = value_kind(option);
    if (kind == VALUE_NONE)
        return "";
    const char *action = kind == VALUE_CHOICE
                             ? arena_format(arena, "(%s)", choices_of(arena, option))
                             : actions[kind];
    return arena_format(arena, ":%s:%s", in_spec(arena, option->value), action);
}

static void print_specs(Arena *arena, const OptionInfo *option) {
    const char *rest =
        arena_format(arena, "[%s]%s", in_spec(arena, option->help), value_spec(arena, option));
    if (option->letter)
        printf(" \\\n    \"*-%c%s%s\"", option->letter, option->value ? "+" : "", rest);
    if (option->name)
        printf(" \\\n    \"*--%s%s%s\"", option->name, option->value ? "=" : "", rest);
}

void print_zsh(Arena *arena) {
    puts("#compdef parc\n\nlocal -a subcommands=(");
    for (const Command *const *command = commands; *command; command++)
        printf("    \"%s:%s\"\n", (*command)->name, in_spec(arena, (*command)->help));
    puts(")\nif (( CURRENT == 2 )); then\n    _describe command subcommands\n    return\nfi");
    puts("shift words\n(( CURRENT-- ))\ncase $words[1] in");
    for (const Command *const *command = commands; *command; command++) {
        printf("%s) _arguments -S%s", (*command)->name,
               takes_files(*command) ? " '*:file:_files'" : "");
        OptionList options = options_of(arena, *command);
        FOR_EACH (option, options)
            print_specs(arena, *option);
        puts(" ;;");
    }
    puts("esac");
}
