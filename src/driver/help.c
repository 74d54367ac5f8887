// The text of --help, made from the tables of commands and options.
#include "driver/command.h"

enum { OPTION_COLUMN = 28, COMMAND_COLUMN = 33 };

// Ends a row that is so wide already. Where that leaves no gap, the help gets a line of its own.
static void finish_row(int width, int column, const char *help, FILE *out) {
    if (width >= column)
        width = fprintf(out, "\n") - 1;
    fprintf(out, "%*s%s\n", column - width, "", help);
}

static void print_option(const OptionInfo *option, FILE *out) {
    int width = fprintf(out, "  ");
    if (option->letter)
        width += fprintf(out, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        width += fprintf(out, "--%s", option->name);
    if (option->value)
        width += fprintf(out, " %s", option->value);
    finish_row(width, OPTION_COLUMN, option->help, out);
}

static void print_overview(FILE *out) {
    fputs(
        "parc compiles Par, a parallel language, to C for threads, MPI or a simulated machine.\n\n"
        "Usage: parc COMMAND FILE [OPTIONS]\n\nCommands:\n",
        out);
    for (const Command *const *command = commands; *command; command++) {
        int width = fprintf(out, "  %-8s%s", (*command)->name, (*command)->usage);
        finish_row(width, COMMAND_COLUMN, (*command)->help, out);
    }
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
