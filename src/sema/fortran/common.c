// COMMON blocks. Members that overlap in any two units form a stretch, which is one global: the
// variable itself where all units agree on it, and otherwise a vector that they look into.
#include "sema/fortran/values.h"

#include <stdlib.h>

typedef struct {
    Entity *entity;
    Storage *storage;
    const Type *type;
    Wide start, end; // in bytes
    size_t order;
} Member;

typedef struct {
    const char *name;
    VEC(Member) members;
    const Subprogram *unit; // the latest to declare it
    Wide size;              // in that unit so far
} Block;

static void add_member(Translator *t, Block *block, Entity *entity) {
    if (!entity || entity->layout != STAGE_WAITING || !resolve_type(t, entity))
        return;
    t->at.span = entity->name.span;
    Storage *storage = NEW(t->arena, Storage, entity->spelling, entity->type,
                           .rank = (int)entity->dimensions.count, .entity = entity);
    const Type *type =
        entity->kind == ENTITY_VARIABLE &&
                !(entity->attributes & (IS_DUMMY | IS_RESULT | IS_ALLOCATABLE))
            ? fixed_layout(t, entity, storage)
            : ERROR(t, entity->name.span, "'%s' cannot be in COMMON", entity->spelling);
    entity->layout = STAGE_DONE;
    if (!type) {
        entity->kind = ENTITY_INVALID;
        return;
    }
    PUSH(t->arena, &block->members,
         (Member){entity, storage, type, block->size, block->size + type->size,
                  block->members.count});
    block->size += type->size;
}

static int by_start(const void *left, const void *right) {
    const Member *a = left;
    const Member *b = right;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : a->order < b->order ? -1 : 1;
}

static bool same_array(const Type *a, const Type *b) {
    for (; a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY;
         a = a->array.element, b = b->array.element)
        if (a->array.low->number != b->array.low->number ||
            a->array.high->number != b->array.high->number)
            return false;
    return a == b;
}

static void report_mismatch_in(Translator *t, const Block *block, const Member *a,
                               const Member *b) {
    const Member *later = a->order > b->order ? a : b;
    const Member *earlier = later == a ? b : a;
    report_error(t->diagnostics, later->entity->name.span,
                 "COMMON /%s/ has %s here, but %s in %s: it needs the same sequence of types "
                 "everywhere",
                 block->name, describe_data_type(t, later->entity->type),
                 describe_data_type(t, earlier->entity->type), earlier->entity->home->owner->name);
}

static void lay_out_stretch(Translator *t, const Block *block, Member *first, Member *past,
                            Wide end) {
    const Type *scalar = type_innermost(first->type);
    bool is_agreed = true;
    for (Member *member = first; member < past; member++) {
        is_agreed &= member->start == first->start && same_array(member->type, first->type);
        if (type_innermost(member->type) != scalar ||
            (member->start - first->start) % scalar->size) {
            report_mismatch_in(t, block, first, member);
            break;
        }
    }
    t->at.span = first->entity->name.span;
    Expr *global =
        new_global(t, first->entity->spelling,
                   is_agreed ? first->type
                             : vector_type(t, scalar, whole(t, 0),
                                           whole(t, (end - first->start) / scalar->size - 1)));
    for (Member *member = first; member < past; member++) {
        Expr *place = is_agreed
                          ? global
                          : expr_index(t->arena, global,
                                       whole(t, (member->start - first->start) / scalar->size));
        member->storage->base =
            is_agreed || member->type == scalar ? place : view_of(t, place, member->type);
        member->entity->storage = member->storage;
    }
}

static void lay_out_block(Translator *t, Block *block) {
    if (block->members.count == 0)
        return;
    qsort(block->members.items, block->members.count, sizeof(Member), by_start);
    Member *all_past = block->members.items + block->members.count;
    for (Member *first = block->members.items, *past; first < all_past; first = past) {
        Wide end = first->end;
        for (past = first + 1; past < all_past && past->start < end; past++)
            end = wide_max(end, past->end);
        lay_out_stretch(t, block, first, past, end);
    }
}

void lay_out_common_blocks(Translator *t) {
    Map by_name = {0};
    VEC(Block *) blocks = {0};
    Situation around = t->at;
    for (size_t k = 0; k < t->units.count; k++) {
        Subprogram *unit = t->units.items[k];
        visit_home(t, unit->space);
        FOR_EACH (spec, unit->space->commons) {
            AstExprs args = (*spec)->entities.attributes.items[0].args;
            const char *name = args.count ? args.items[0]->name : interned(t, "");
            if (!map_get(&by_name, name)) {
                PUSH(t->arena, &blocks,
                     NEW(t->arena, Block,
                         .name = args.count ? spelled(t, args.items[0]->span) : ""));
                map_put(t->arena, &by_name, name, LAST(blocks));
            }
            Block *block = map_get(&by_name, name);
            block->size = block->unit == unit ? block->size : 0;
            block->unit = unit;
            FOR_EACH (member, (*spec)->entities.list)
                add_member(t, block, map_get(&unit->space->table, member->name.text));
        }
    }
    FOR_EACH (block, blocks)
        lay_out_block(t, *block);
    t->at = around;
}
