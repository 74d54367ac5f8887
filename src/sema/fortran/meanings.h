// What a name of a Fortran program stands for, written as a declaration.
#pragma once

#include "sema/mentions.h"

// It has no declaration if that has an error.
Meaning fortran_meaning(const Mentions *mentions, const Mention *mention);
