// Usage: describe manual|bash|zsh|fish
#include "describe.h"

#include <string.h>

OptionList options_of(Arena *arena, const Command *command) {
    OptionList list = {0};
    FOR_EACH_OWN_OPTION (own, command)
        PUSH(arena, &list, own);
    unsigned shared = command->shared | 1U << OPTION_HELP;
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        if (shared >> option & 1 && !command_hides(command, &shared_options[option]))
            PUSH(arena, &list, &shared_options[option]);
    return list;
}

ValueKind value_kind(const OptionInfo *option) {
    static const struct {
        const char *part;
        ValueKind kind;
    } signs[] = {{"|", VALUE_CHOICE},  {"FOLDER", VALUE_FOLDER}, {"PATH", VALUE_FILE},
                 {"FILE", VALUE_FILE}, {"PAGE", VALUE_FILE},     {"PATTERN", VALUE_FILE}};
    if (!option->value)
        return VALUE_NONE;
    for (size_t k = 0; k < COUNT_OF(signs); k++)
        if (strstr(option->value, signs[k].part))
            return signs[k].kind;
    return VALUE_FREE;
}

const char *choices_of(Arena *arena, const OptionInfo *option) {
    char *choices = arena_format(arena, "%s", option->value);
    for (char *bar = choices; (bar = strchr(bar, '|'));)
        *bar = ' ';
    return choices;
}

const char *escaped(Arena *arena, const char *text, const char *special) {
    char *result = arena_allocate(arena, 2 * strlen(text) + 1);
    for (char *next = result; *text; *next++ = *text++)
        if (strchr(special, *text))
            *next++ = '\\';
    return result;
}

bool takes_files(const Command *command) {
    return strstr(command->usage, "FILE");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(Arena *);
    } formats[] = {
        {"manual", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t k = 0; argc == 2 && k < COUNT_OF(formats); k++)
        if (strcmp(argv[1], formats[k].name) == 0) {
            formats[k].print(arena_create());
            return fflush(stdout) == 0 ? STATUS_SUCCESS : STATUS_USAGE;
        }
    return complain("describe takes manual, bash, zsh or fish");
}
