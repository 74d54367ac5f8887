// The parc command: it reads the command line, and carries the subcommand out on a large stack.
#include "driver/command.h"
#include "driver/stack.h"
#include "interp/interp.h"

static const char VERSION[] = "0.2.0";

static int carry_out(void *compilation) {
    Compilation *c = compilation;
    return c->options.command->carry_out(c);
}

int main(int argc, char **argv) {
    Arena *arena = arena_create();
    Compilation c = {.arena = arena, .diagnostics = {.arena = arena}};
    int status = parse_options(arena, argc, argv, &c.options);
    if (status)
        return status;
    if (c.options.wants_help) {
        print_help(c.options.command, stdout);
    } else if (c.options.wants_version) {
        printf("parc %s\n", VERSION);
    } else {
        signal(SIGXFSZ, SIG_IGN); // a write past the size limit then fails like any other
        status = find_installation(arena, &c.installation);
        size_t stack = c.options.command == &interp_command ? INTERP_STACK_SIZE
                                                            : affordable_stack(INTERP_STACK_SIZE);
        if (!status)
            status = call_on_stack(stack, carry_out, &c);
    }
    arena_destroy(arena);
    return status;
}
