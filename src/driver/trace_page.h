// The page of `parc interp --report`, which steps through a recording. pages/trace.js draws it.
#pragma once

#include "driver/compilation.h"
#include "interp/recording.h"

Status deliver_trace_page(Compilation *c, const Recording *recording, const char *path);
