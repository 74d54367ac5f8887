// The language server. It keeps nothing but the texts of the open files and what it has published.
// Each question is answered by a copy of the process, so no text can stop it or make it grow.
#pragma once

#include "driver/compilation.h"

// Serves standard input and output until it is told to exit. Gives the exit status.
int serve_editor(Compilation *c);
