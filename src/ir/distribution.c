#include "ir/distribution.h"

#include "ir/build.h"

Distribution *distribution_copy(Arena *arena, const Distribution *distribution) {
    Distribution *copy = arena_copy(arena, distribution, sizeof *copy);
    copy->sections.count = copy->sections.capacity = 0;
    FOR_EACH (section, distribution->sections) {
        Section own = *section;
        own.subscripts.count = own.subscripts.capacity = 0;
        FOR_EACH (subscript, section->subscripts)
            PUSH(arena, &own.subscripts, *subscript);
        PUSH(arena, &copy->sections, own);
    }
    return copy;
}

static void add_given(Arena *arena, ExprSlots *slots, Expr **const *more, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (*more[k])
            PUSH(arena, slots, more[k]);
}

Distribution *distribution_clone(Arena *arena, const Distribution *distribution) {
    Distribution *clone = distribution_copy(arena, distribution);
    ExprSlots slots = distribution_exprs(arena, clone);
    FOR_EACH (slot, slots)
        **slot = expr_copy(arena, **slot);
    return clone;
}

ExprSlots distribution_exprs(Arena *arena, const Distribution *distribution) {
    ExprSlots slots = {0};
    FOR_EACH (section, distribution->sections) {
        Expr **own[] = {&section->base, &section->size, &section->extent, &section->stores};
        add_given(arena, &slots, own, COUNT_OF(own));
        FOR_EACH (s, section->subscripts) {
            Expr **fields[] = {&s->stride,  &s->low,     &s->high,  &s->from,  &s->to,
                               &s->divisor, &s->modulus, &s->shift, &s->least, &s->most};
            add_given(arena, &slots, fields, COUNT_OF(fields));
            for (size_t k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
                add_given(arena, &slots, (Expr * *[]){&s->by[k]}, 1);
        }
    }
    return slots;
}
