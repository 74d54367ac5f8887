// A bar on standard error, if that is a terminal.
#pragma once

#include <stddef.h>

void show_progress(size_t done, size_t total, const char *deed, const char *subject);
// Before anything else is printed.
void clear_progress(void);
