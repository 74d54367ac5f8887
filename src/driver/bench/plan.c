// From the options to the list of cases.
#include "driver/bench/bench.h"

#include <string.h>

enum { USUAL_WARMUPS = 1, USUAL_REPEATS = 5, REPEAT_LIMIT = 10000 };

// ---- Words

// Quotes keep a comma in a value, as in a text for -D.
static void split_list(Arena *arena, const char *list, Words *values) {
    for (const char *start = list;; start = ++list) {
        const char *closing = *list && strchr("'\"", *list) ? strchr(list + 1, *list) : NULL;
        list = strchrnul(closing ? closing : list, ',');
        PUSH(arena, values, arena_string(arena, start, (size_t)(list - start)));
        if (!*list)
            return;
    }
}

Words listed_values(const Bench *bench, const char *option) {
    Words values = {0};
    Words lists = option_values(bench->arena, &bench->compilation->options, option);
    FOR_EACH (list, lists)
        split_list(bench->arena, *list, &values);
    return values;
}

const char *filled_in(Arena *arena, const char *text, const char *name, const char *value) {
    const char *mark = arena_format(arena, "{%s}", name);
    const char *done = "";
    for (const char *at; (at = strstr(text, mark)); text = at + strlen(mark))
        done = arena_format(arena, "%s%.*s%s", done, (int)(at - text), text, value);
    return arena_format(arena, "%s%s", done, text);
}

const char *with_processors(Arena *arena, const char *text, int processors) {
    int bits = 0;
    while (processors >> (bits + 1))
        bits++;
    text = filled_in(arena, text, "log2p", arena_format(arena, "%d", bits));
    return filled_in(arena, text, "p", arena_format(arena, "%d", processors));
}

const char *setting_text(const Bench *bench, Words values) {
    const char *text = "";
    for (size_t k = 0; k < values.count; k++)
        if (values.items[k])
            text = joined(
                bench->arena, text, " ",
                arena_format(bench->arena, "%s=%s", bench->sweeps.items[k].name, values.items[k]));
    return text;
}

const char *case_name(const Bench *bench, const Case *one) {
    const char *setting = setting_text(bench, one->values);
    return arena_format(bench->arena, "%s%s%s on %s", one->side->label, *setting ? " with " : "",
                        setting, one->platform->name);
}

bool have_same_constants(const Case *a, const Case *b) {
    for (size_t k = 0; k < a->values.count; k++)
        if (a->values.items[k] && b->values.items[k] &&
            strcmp(a->values.items[k], b->values.items[k]) != 0)
            return false;
    return true;
}

// ---- Options

static Status read_sweeps(Bench *bench) {
    Words definitions = option_values(bench->arena, &bench->compilation->options, "D");
    FOR_EACH (definition, definitions) {
        const char *equals = strchr(*definition, '=');
        if (!equals || equals == *definition)
            return complain("-D takes NAME=VALUE or NAME=VALUE,VALUE,..., not '%s'", *definition);
        const char *name = arena_string(bench->arena, *definition, (size_t)(equals - *definition));
        size_t k = 0;
        while (k < bench->sweeps.count && strcmp(bench->sweeps.items[k].name, name) != 0)
            k++;
        if (k == bench->sweeps.count)
            PUSH(bench->arena, &bench->sweeps, (Sweep){.name = name});
        split_list(bench->arena, equals + 1, &bench->sweeps.items[k].values);
    }
    return STATUS_SUCCESS;
}

// ---- Cases

// Counts no further than is needed to refuse them.
static size_t combinations(const Bench *bench) {
    size_t count = 1;
    FOR_EACH (sweep, bench->sweeps)
        count = count > CASE_LIMIT ? count : count * sweep->values.count;
    return count;
}

// A program that lacks a constant takes part with the first of its values only.
static void add_case(Bench *bench, size_t combination, const Side *side, const Platform *platform) {
    Arena *arena = bench->arena;
    Case one = {.side = side, .platform = platform, .combination = combination};
    size_t stride = combinations(bench);
    for (size_t k = 0; k < bench->sweeps.count; k++) {
        Words values = bench->sweeps.items[k].values;
        stride /= values.count;
        size_t place = combination / stride % values.count;
        if (side->lacks[k] && place > 0)
            return;
        const char *written = side->lacks[k] ? NULL : values.items[place];
        const char *value = written ? with_processors(arena, written, platform->processors) : NULL;
        PUSH(arena, &one.written, written);
        PUSH(arena, &one.values, value);
        one.is_tied |= written && strcmp(written, value) != 0;
    }
    PUSH(arena, &bench->cases, one);
}

static bool belong_together(const Bench *bench, const Side *side, const Platform *platform) {
    if (side->command.count)
        return platform->target != TARGET_SIMULATOR;
    return !bench->is_paired || side->place == platform->place;
}

static Status list_cases(Bench *bench) {
    size_t count = combinations(bench);
    for (size_t combination = 0; combination < count && count <= CASE_LIMIT; combination++)
        FOR_EACH (side, bench->sides)
            FOR_EACH (platform, bench->platforms)
                if (belong_together(bench, side, platform) && bench->cases.count <= CASE_LIMIT)
                    add_case(bench, combination, side, platform);
    if (count > CASE_LIMIT || bench->cases.count > CASE_LIMIT)
        return complain("these lists make more than the limit of %d cases", CASE_LIMIT);
    return STATUS_SUCCESS;
}

// The sides and the platforms are in the order of the command line.
static Status check_pairing(Bench *bench) {
    const Platform *first = &bench->platforms.items[0];
    if (LAST(bench->sides).command.count && first->target == TARGET_SIMULATOR)
        return complain("a --command cannot run on a simulated machine; add --threads or --ranks");
    if (bench->is_paired && (first->target != TARGET_SIMULATOR ||
                             LAST(bench->sides).place != LAST(bench->platforms).place))
        return complain("--paired takes one --machine for each program, and no other platform");
    return STATUS_SUCCESS;
}

Status plan_bench(Compilation *c, Bench *bench) {
    const Options *options = &c->options;
    *bench = (Bench){.compilation = c,
                     .arena = c->arena,
                     .warmups = USUAL_WARMUPS,
                     .repeats = USUAL_REPEATS,
                     .measure = option_value(options, "measure"),
                     .is_paired = option_value(options, "paired"),
                     .compares_output = !option_value(options, "ignore-output")};
    Status status =
        read_number("warmup", option_value(options, "warmup"), 0, REPEAT_LIMIT, &bench->warmups);
    if (!status)
        status = read_number("repeats", option_value(options, "repeats"), 1, REPEAT_LIMIT,
                             &bench->repeats);
    Status (*const steps[])(Bench *) = {read_sweeps, choose_platforms, choose_sides, check_pairing,
                                        list_cases};
    for (size_t k = 0; k < COUNT_OF(steps) && !status; k++)
        status = steps[k](bench);
    return status;
}
