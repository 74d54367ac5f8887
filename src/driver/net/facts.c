#include "driver/net/facts.h"

#include "driver/deliver.h"

#include <string.h>

enum { LABEL_WIDTH = 15, LINE_WIDTH = 88 };

static const char *as_text(Arena *arena, const json_t *value) {
    return json_is_string(value) ? json_string_value(value)
                                 : arena_format(arena, "%.10g", json_number_value(value));
}

// The items of an array or object, on as many lines as they need.
static void print_items(Arena *arena, json_t *items, FILE *out) {
    Words words = {0};
    const char *key;
    size_t index;
    json_t *item;
    json_object_foreach(items, key, item)
        PUSH(arena, &words, arena_format(arena, "%s=%s", key, as_text(arena, item)));
    json_array_foreach(items, index, item) PUSH(arena, &words, as_text(arena, item));
    int column = LABEL_WIDTH;
    FOR_EACH (word, words) {
        if (column + (int)strlen(*word) >= LINE_WIDTH)
            column = fprintf(out, "\n%*s", LABEL_WIDTH, "") - 1;
        column += fprintf(out, " %s", *word);
    }
    fputc('\n', out);
}

Bytes facts_as_text(Arena *arena, json_t *facts) {
    Draft draft;
    FILE *out = draft_open(&draft);
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value) {
        char *label = arena_format(arena, "%s:", name);
        for (char *gap; (gap = strchr(label, '_'));)
            *gap = ' ';
        if (json_is_array(json_array_get(value, 0))) {
            for (size_t k = 0; k < json_array_size(value); k++) {
                fprintf(out, "%-*s", LABEL_WIDTH, k ? "" : label);
                print_items(arena, json_array_get(value, k), out);
            }
            continue;
        }
        fprintf(out, "%-*s", LABEL_WIDTH, label);
        if (json_is_array(value) || json_is_object(value))
            print_items(arena, value, out);
        else
            fprintf(out, " %s%s\n", as_text(arena, value), strstr(name, "time") ? " µs" : "");
    }
    return draft_close(arena, &draft);
}
