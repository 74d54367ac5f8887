// Record types, with their variant parts.
#include "sema/labels.h"
#include "sema/types.h"

typedef struct {
    Checker *checker;
    Map *table; // name -> Field
    Contents contents;
    bool is_broken;
} Builder;

static RecordMembers build_members(Builder *b, AstFields fields);

static void add_field(Builder *b, RecordMembers *members, Name name, const Type *type) {
    Checker *c = b->checker;
    if (map_get(b->table, name.text)) {
        report_error(c->diagnostics, name.span, "this record has two fields named '%s'", name.text);
        return;
    }
    Field *field = NEW(c->arena, Field, .name = name.text, .type = type);
    map_put(c->arena, b->table, name.text, field);
    mention(c, name.span, MENTION_FIELD, field);
    PUSH(c->arena, members, (RecordMember){.field = field});
}

static void add_variants(Builder *b, RecordMembers *members, const AstField *ast, const Type *tag) {
    Checker *c = b->checker;
    if (tag && !type_is_ordinal(tag))
        tag = ERROR(c, ast->type->span, "a tag must have an ordinal type, not %s",
                    describe_type(c, tag));
    b->is_broken |= !tag;
    VariantPart *part =
        NEW(c->arena, VariantPart, .tag_type = tag, .has_tag_field = ast->names.count > 0);
    RecordMember member = {0};
    LabelSet labels = {.type = tag};
    FOR_EACH (variant, ast->variants) {
        PUSH(c->arena, &part->labels, check_labels(c, &labels, variant->labels));
        PUSH(c->arena, &member.variants, build_members(b, variant->fields));
    }
    report_repeated_labels(c, &labels);
    map_put(c->arena, &c->variant_parts, member.variants.items, part);
    PUSH(c->arena, members, member);
}

static RecordMembers build_members(Builder *b, AstFields fields) {
    RecordMembers members = {0};
    FOR_EACH (field, fields) {
        const Type *type = check_type(b->checker, (*field)->type);
        b->is_broken |= !type;
        if (type)
            add_contents(b->checker, &b->contents, type);
        FOR_EACH (name, (*field)->names)
            add_field(b, &members, *name, type);
        if ((*field)->variants.count > 0)
            add_variants(b, &members, *field, type);
    }
    return members;
}

const Type *check_record(Checker *c, const AstType *ast) {
    Builder b = {.checker = c, .table = NEW(c->arena, Map, 0)};
    RecordMembers members = build_members(&b, ast->fields);
    if (b.is_broken)
        return NULL;
    const Type *type = type_record(c->arena, members);
    map_put(c->arena, &c->field_tables, type, b.table);
    return finish_aggregate(c, type, b.contents, ast->span);
}

const Field *find_field(const Checker *c, const Type *record, const char *name) {
    return map_get(map_get(&c->field_tables, record), name);
}
