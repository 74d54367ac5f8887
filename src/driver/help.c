// The text of --help, made from the tables of commands and options.
#include "driver/option_table.h"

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
    fputs("parc compiles Par, a parallel language, to threaded C.\n\n"
          "Usage: parc COMMAND FILE [OPTIONS]\n\nCommands:\n",
          out);
    for (Command command = 0; command < COMMAND_NONE; command++) {
        const CommandInfo *info = &command_table[command];
        fprintf(out, "  %-8s%-23s%s\n", info->name, info->usage, info->help);
    }
    fputs("\nOptions ('parc COMMAND --help' lists those of one command):\n", out);
    for (OptionId option = 0; option < OPTION_COUNT; option++)
        print_option(&option_table[option], out);
    fputs("\nEnvironment: CC and CFLAGS choose the C compiler; NO_COLOR turns colour off.\n"
          "A built program reads PAR_THREADS=N and PAR_STATS=1.\n"
          "\nExit status: 0 success, 1 program rejected, 2 wrong usage or missing file or tool,\n"
          "3 run-time error, 4 race or model violation.\n",
          out);
}

void print_help(Command command, FILE *out) {
    if (command == COMMAND_NONE) {
        print_overview(out);
        return;
    }
    const CommandInfo *info = &command_table[command];
    fprintf(out, "%s.\n\nUsage: parc %s %s\n\nOptions, before or after the file:\n", info->help,
            info->name, info->usage);
    for (OptionId option = 0; option < OPTION_COUNT; option++)
        if (option_affects(option, command))
            print_option(&option_table[option], out);
}
