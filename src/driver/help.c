// The text of --help, made from the tables of commands and options.
#include "driver/command.h"

enum { HELP_COLUMN = 28 };

static void print_option(const OptionInfo *option, FILE *out) {
    int width = fprintf(out, "  ");
    if (option->letter)
        width += fprintf(out, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        width += fprintf(out, "--%s", option->name);
    if (option->value)
        width += fprintf(out, " %s", option->value);
    fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_overview(FILE *out) {
    fputs(
        "parc compiles Par, a parallel language, to C for threads, MPI or a simulated machine.\n\n"
        "Usage: parc COMMAND FILE [OPTIONS]\n\nCommands:\n",
        out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-8s%-23s%s\n", (*command)->name, (*command)->usage, (*command)->help);
    fputs("\nOptions ('parc COMMAND --help' lists all those of one command):\n", out);
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        print_option(&shared_options[option], out);
    fputs("\nEnvironment: CC and CFLAGS choose the C compiler; NO_COLOR turns colour off.\n"
          "A built program reads PAR_THREADS=N, PAR_STATS=1 and PAR_PROFILE=1.\n"
          "\nExit status: 0 success, 1 program rejected, 2 wrong usage or missing file or tool,\n"
          "3 run-time error, 4 race or model violation.\n",
          out);
}

void print_help(const Command *command, FILE *out) {
    if (!command) {
        print_overview(out);
        return;
    }
    fprintf(out, "%s.\n\nUsage: parc %s %s\n\nOptions, before or after the file:\n", command->help,
            command->name, command->usage);
    FOR_EACH_OWN_OPTION (option, command)
        print_option(option, out);
    unsigned shared = command->shared | 1U << OPTION_HELP;
    for (SharedOption option = 0; option < SHARED_OPTION_COUNT; option++)
        if (shared >> option & 1 && !command_hides(command, &shared_options[option]))
            print_option(&shared_options[option], out);
}
