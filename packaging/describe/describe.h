// The manual page and the shells' completions. They are printed from parc's own tables of commands
// and options when it is installed, so they cannot fall behind it.
#pragma once

#include "driver/command.h"

typedef VEC(const OptionInfo *) OptionList;

// What can be offered for an option's value.
typedef enum { VALUE_NONE, VALUE_CHOICE, VALUE_FOLDER, VALUE_FILE, VALUE_FREE } ValueKind;

// Those that `parc COMMAND --help` lists.
OptionList options_of(Arena *arena, const Command *command);
ValueKind value_kind(const OptionInfo *option);
// Its choices, with blanks between them.
const char *choices_of(Arena *arena, const OptionInfo *option);
// With a backslash before each of the special characters.
const char *escaped(Arena *arena, const char *text, const char *special);
bool takes_files(const Command *command);

// The sections of the manual page that list the commands and options.
void print_manual(Arena *arena);
void print_bash(Arena *arena);
void print_zsh(Arena *arena);
void print_fish(Arena *arena);
