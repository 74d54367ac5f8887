// The conditions of a measurement, and all of its results as JSON.
#include "driver/bench/bench.h"
#include "driver/json.h"
#include "driver/process.h"
#include "driver/toolchain.h"
#include "runtime/threads/cpus.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

// ---- Conditions

static const char *first_line(Arena *arena, const char *text) {
    return arena_string(arena, text, strcspn(text, "\n"));
}

// Not every architecture names its processor.
static const char *processor_name(Arena *arena, const char *otherwise) {
    const Source *info = source_read(arena, "/proc/cpuinfo");
    const char *line = info ? strstr(info->text, "model name") : NULL;
    const char *colon = line ? strstr(line, ": ") : NULL;
    return colon ? first_line(arena, colon + 2) : otherwise;
}

static const char *version_of(Arena *arena, Words tool) {
    PUSH(arena, &tool, "--version");
    HeldInterrupts interrupts = hold_interrupts();
    const char *said;
    bool has_told = run_tool(arena, tool, temporary_folder(), &interrupts, &said);
    release_interrupts(&interrupts);
    return has_told ? first_line(arena, said) : tool.items[0];
}

static const char *flags_text(Arena *arena, const Options *options) {
    const Words lists[] = {compiler_flags(arena, options), words_of(arena, "CFLAGS", "")};
    const char *text = "";
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        FOR_EACH (flag, lists[k])
            text = joined(arena, text, " ", *flag);
    return text;
}

json_t *describe_conditions(const Bench *bench) {
    Arena *arena = bench->arena;
    const Compilation *c = bench->compilation;
    struct utsname system;
    uname(&system);
    char date[32];
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    Words parc = {0};
    PUSH(arena, &parc, c->installation.executable);
    return json_pack("{s:o, s:i, s:o, s:o, s:o, s:o, s:s}", "cpu",
                     string_as_json(processor_name(arena, system.machine)), "cpus",
                     par_usable_cpus(""), "system",
                     string_as_json(arena_format(arena, "%s %s", system.sysname, system.release)),
                     "parc", string_as_json(version_of(arena, parc)), "compiler",
                     string_as_json(version_of(arena, words_of(arena, "CC", "cc"))), "flags",
                     string_as_json(flags_text(arena, &c->options)), "date", date);
}

// ---- Results

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *count_or_null(int count) {
    return count ? json_integer(count) : json_null();
}

static json_t *constants_of(const Bench *bench, const Case *one) {
    json_t *constants = json_object();
    for (size_t k = 0; k < one->values.count; k++)
        if (one->values.items[k])
            json_object_set_new(constants, bench->sweeps.items[k].name,
                                string_as_json(one->values.items[k]));
    return constants;
}

static json_t *case_as_json(const Bench *bench, const Case *one) {
    const Side *side = one->side;
    const Figures *figures = &one->figures;
    bool is_program = !side->command.count;
    json_t *times = json_array();
    FOR_EACH (time, one->times)
        json_array_append_new(times, real_or_null(*time));
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"side", string_as_json(side->label)},
        {"file", string_as_json(is_program ? side->file : NULL)},
        {"no_elim", json_boolean(is_program && side->keep_barriers)},
        {"unchecked", json_boolean(is_program && side->unchecked)},
        {"constants", constants_of(bench, one)},
        {"threads", count_or_null(one->platform->threads)},
        {"ranks", count_or_null(one->platform->ranks)},
        {"machine", string_as_json(one->platform->machine)},
        {"processors", json_integer(one->platform->processors)},
        {"times", times},
        {"median", real_or_null(figures->median)},
        {"min", real_or_null(figures->least)},
        {"max", real_or_null(figures->most)},
        {"spread", real_or_null(figures->spread)},
        {"speedup", real_or_null(figures->speed_up)},
        {"efficiency", real_or_null(figures->efficiency)},
        {"serial_share", real_or_null(figures->serial_share)},
        {"relative", real_or_null(figures->relative)},
        {"failure", string_as_json(one->failure)},
        {"output_differs", json_boolean(one->dissent)},
    };
    json_t *object = json_object();
    for (size_t k = 0; k < COUNT_OF(members); k++)
        json_object_set_new(object, members[k].key, members[k].value);
    const uint64_t *totals = one->counted.totals;
    if (one->platform->machine && !one->failure)
        json_object_update_new(object, json_pack("{s:I, s:I, s:I}", "rounds",
                                                 (json_int_t)totals[PAR_ROUNDS], "messages",
                                                 (json_int_t)totals[PAR_MESSAGES], "bytes",
                                                 (json_int_t)totals[PAR_BYTES]));
    return object;
}

Bytes results_as_json(const Bench *bench, json_t *conditions) {
    json_t *results = json_array();
    bool all_agree = true;
    FOR_EACH (one, bench->cases) {
        json_array_append_new(results, case_as_json(bench, one));
        all_agree &= !one->dissent;
    }
    json_t *root = json_copy(conditions);
    json_object_update_new(
        root, json_pack("{s:I, s:I, s:o, s:o, s:o}", "warmup", (json_int_t)bench->warmups,
                        "repeats", (json_int_t)bench->repeats, "unit",
                        string_as_json(bench->measure ? bench->measure : "s"), "outputs_agree",
                        bench->compares_output ? json_boolean(all_agree) : json_null(), "results",
                        results));
    return json_as_text(bench->arena, root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
}
