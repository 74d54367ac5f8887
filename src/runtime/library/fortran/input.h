// What edited and list-directed input have in common.
#pragma once

#include "runtime/library/fortran/statement.h"

// Makes the next record of the unit or internal file current. False after a failure.
bool par_io_next_record(IoStatement *statement);
// Reports that the text is no value for the item.
bool par_io_fail_value(IoStatement *statement, const IoItem *item, IoText text);

// False if the item gets no value.
bool par_io_get_listed(IoStatement *statement, IoItem *item);
