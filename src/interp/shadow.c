#include "interp/shadow.h"

enum { PAGE_UNITS = 64 };

static const void *page_key(uintptr_t unit) {
    return (const void *)(unit / PAGE_UNITS + 1); // a map's key is never NULL
}

void *shadow_peek(const Shadow *shadow, uintptr_t unit) {
    char *page = map_get(&shadow->pages, page_key(unit));
    return page ? page + unit % PAGE_UNITS * shadow->record_size : NULL;
}

void *shadow_record(Shadow *shadow, uintptr_t unit) {
    void *record = shadow_peek(shadow, unit);
    if (record)
        return record;
    map_put(shadow->arena, &shadow->pages, page_key(unit),
            pool_take_zeroed(shadow->pool, PAGE_UNITS * shadow->record_size));
    return shadow_peek(shadow, unit);
}
