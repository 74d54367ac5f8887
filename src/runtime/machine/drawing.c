#include "runtime/machine/drawing.h"

#include "runtime/machine/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    LEGEND_WIDTH = 560,
    LEGEND_HEIGHT = 52,
    SHADES = 5,
    MOST_SHOWN_ROUTES = 32, // more are shown at once only if they share no link
    MOST_LANES = 5,
    MOST_ROUTE_STEPS = 200000,
};

#define INK "#263238"
#define IDLE "#b8c2c8"
#define DEAD "#c62828"

static const char *const load_colours[SHADES] = {"#8fc1e3", "#4f9bcb", "#e9b949", "#e07b2a",
                                                 "#b71c1c"};

typedef struct {
    FILE *out;
    const ParMachine *machine;
    ParLayout layout;
    double pen; // the width of an idle link
    uint64_t highest_load;
} Picture;

// ---- Links

// 0 for one message, and the last for the busiest link.
static int shade_of(const Picture *picture, uint64_t load) {
    uint64_t range = picture->highest_load - 1;
    return range ? (int)lround((double)(load - 1) / (double)range * (SHADES - 1)) : 1;
}

static void write_curve(FILE *out, char command, ParCurve curve) {
    fprintf(out, "%c%.1f %.1fQ%.1f %.1f %.1f %.1f", command, curve.start.x, curve.start.y,
            curve.bend.x, curve.bend.y, curve.end.x, curve.end.y);
}

static void write_arrowhead(const Picture *picture, ParCurve curve) {
    double angle = atan2(curve.end.y - curve.bend.y, curve.end.x - curve.bend.x);
    double length = picture->layout.radius / 2;
    for (int side = -1; side <= 1; side += 2)
        fprintf(picture->out, "M%.1f %.1fl%.1f %.1f", curve.end.x, curve.end.y,
                -length * cos(angle + side * 0.35), -length * sin(angle + side * 0.35));
}

static bool is_unusable(const ParMachine *machine, const ParMachineLink *link) {
    if (machine->stages)
        return machine->is_dead[link->from] || machine->is_dead[link->to];
    const int32_t *partition_of = machine->state->partition_of;
    return link->from < machine->nodes && link->to < machine->nodes &&
           partition_of[link->from] != partition_of[link->to];
}

static void draw_link(const Picture *picture, int number) {
    const ParMachine *machine = picture->machine;
    const ParMachineLink *link = &machine->links[number];
    FILE *out = picture->out;
    fputs("<path class=\"link\" d=\"", out);
    write_curve(out, 'M', picture->layout.links[number]);
    if (!machine->stages && picture->layout.radius >= 8)
        write_arrowhead(picture, picture->layout.links[number]);
    fprintf(out, "\"%s><title>%s → %s",
            is_unusable(machine, link) ? " stroke-dasharray=\"2 5\"" : "",
            par_place_name(machine, link->from).text, par_place_name(machine, link->to).text);
    if (link->messages)
        fprintf(out, ": %" PRIu64 " message%s, %" PRIu64 " bytes", link->messages,
                link->messages == 1 ? "" : "s", link->bytes);
    fputs("</title></path>\n", out);
}

// The busier links lie on top.
static void draw_links(const Picture *picture) {
    const ParMachine *machine = picture->machine;
    for (int shade = -1; shade < SHADES; shade++) {
        fprintf(picture->out, "<g fill=\"none\" stroke=\"%s\" stroke-width=\"%.2f\">\n",
                shade >= 0              ? load_colours[shade]
                : picture->highest_load ? IDLE
                                        : "#78909c",
                picture->pen * (shade < 0 ? 1 : 1.8 + 0.4 * shade));
        for (int link = 0; link < machine->link_count; link++) {
            uint64_t load = machine->links[link].messages;
            if ((load ? shade_of(picture, load) : -1) == shade)
                draw_link(picture, link);
        }
        fputs("</g>\n", picture->out);
    }
}

// ---- Places

static void draw_text(FILE *out, ParPosition at, double size, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\">%s</text>\n", at.x,
            at.y + 0.35 * size, size, text);
}

// Ends the element that draws a place.
static void finish_place(const Picture *picture, int place, bool is_spare, const char *element) {
    const ParMachine *machine = picture->machine;
    bool is_dead = machine->is_dead[place];
    int partition = place < machine->nodes ? machine->state->partition_of[place] : 0;
    if (is_dead)
        fputs(" fill=\"#ef9a9a\" stroke=\"" DEAD "\"", picture->out);
    else if (is_spare)
        fputs(" stroke-dasharray=\"3 2\"", picture->out);
    else if (partition)
        fprintf(picture->out, " fill=\"hsl(%d,60%%,85%%)\"", partition * 137 % 360);
    fprintf(picture->out, "><title>%s%s</title></%s>\n", par_place_name(machine, place).text,
            is_dead    ? " (dead)"
            : is_spare ? " (spare)"
                       : "",
            element);
}

static void draw_places(const Picture *picture) {
    const ParMachine *machine = picture->machine;
    const ParLayout *layout = &picture->layout;
    FILE *out = picture->out;
    int processors = machine->nodes + machine->keys.spares;
    fprintf(out, "<g fill=\"#fff\" stroke=\"" INK "\" stroke-width=\"%.2f\">\n", picture->pen);
    for (int place = 0; place < processors; place++)
        for (int copy = 0; copy <= (machine->stages > 0); copy++) {
            fprintf(out, "<circle class=\"node\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"",
                    layout->places[place].x + copy * layout->receiver_shift,
                    layout->places[place].y, layout->radius);
            finish_place(picture, place, machine->node_at[place] >= machine->nodes, "circle");
        }
    for (int place = processors; place < machine->places; place++) {
        fprintf(out, "<rect class=\"switch\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
                layout->places[place].x - layout->switch_width / 2,
                layout->places[place].y - layout->switch_height / 2, layout->switch_width,
                layout->switch_height);
        finish_place(picture, place, place >= machine->places - machine->keys.spare_switches,
                     "rect");
    }
    fputs("</g>\n", out);
}

// Numbers go into their nodes. If those are too small, some go beside them.
static void draw_numbers(const Picture *picture) {
    const ParMachine *machine = picture->machine;
    const ParLayout *layout = &picture->layout;
    bool fit = layout->radius >= 8;
    for (int place = 0; place < machine->nodes + machine->keys.spares; place += fit ? 1 : 16) {
        ParPosition at = layout->places[place];
        ParPosition away = fit ? (ParPosition){0, 0} : layout->outwards[place];
        if (!fit && away.x == 0 && away.y == 0)
            continue;
        ParPlaceName name = par_place_name(machine, place);
        const char *number = name.text + 1;
        double size = fit ? fmin(13, 0.85 * layout->radius) : 11;
        draw_text(picture->out, (ParPosition){at.x + 20 * away.x, at.y + 20 * away.y}, size,
                  number);
        if (machine->stages)
            draw_text(picture->out,
                      (ParPosition){at.x + layout->receiver_shift - 20 * away.x, at.y}, size,
                      number);
    }
}

// ---- Routes

// Pointing at its sender shows it boldly. With `lanes`, which count the routes along each link, it
// runs beside its links, so that their loads and the other routes stay in sight.
static void draw_route(const Picture *picture, const ParRoutes *routes, size_t route, int *lanes) {
    FILE *out = picture->out;
    const int32_t *first = routes->links + routes->first[route];
    const int32_t *end = routes->links + routes->first[route + 1];
    fprintf(out, "<path class=\"route%s\" stroke=\"hsl(%d,75%%,38%%)\" d=\"",
            lanes || picture->highest_load == 1 ? "" : " hidden", (int)(route * 137 % 360));
    for (const int32_t *link = first; link < end; link++) {
        double gap = lanes ? (1.5 + 2 * ++lanes[*link]) * picture->pen : 0;
        write_curve(out, link == first ? 'M' : 'L',
                    par_curve_beside(picture->layout.links[*link], gap));
    }
    fputs("\"/>\n", out);
}

// Lists each sender's routes, counted from 1: the first is at its place, the next after a route.
static size_t *chain_routes(const ParMachine *machine, const ParRoutes *routes) {
    size_t *chains = PAR_BLOCK(size_t, machine->places + routes->count);
    for (size_t route = routes->count; route-- > 0;)
        if (routes->first[route] < routes->first[route + 1]) {
            int sender = machine->links[routes->links[routes->first[route]]].from;
            chains[machine->places + route] = chains[sender];
            chains[sender] = route + 1;
        }
    return chains;
}

static void draw_routes(const Picture *picture, const ParRoutes *routes) {
    FILE *out = picture->out;
    bool has_lanes = picture->highest_load > 1 && picture->highest_load <= MOST_LANES &&
                     routes->count <= MOST_SHOWN_ROUTES;
    int *lanes = has_lanes ? PAR_BLOCK(int, picture->machine->link_count) : NULL;
    size_t *chains = chain_routes(picture->machine, routes);
    fputs("<style>.par-machine .route{pointer-events:none}.par-machine .hidden{opacity:0}"
          ".par-machine .sender:hover .route{opacity:1;stroke:#000;stroke-width:3}</style>\n",
          out);
    for (int place = 0; place < picture->machine->nodes + picture->machine->keys.spares; place++) {
        fprintf(out, "<g class=\"sender\" fill=\"none\" stroke-width=\"%.2f\">\n",
                picture->pen * (picture->highest_load > 1 ? 1 : 2.2));
        for (size_t next = chains[place]; next; next = chains[picture->machine->places + next - 1])
            draw_route(picture, routes, next - 1, lanes);
        fprintf(out,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" pointer-events=\"all\">"
                "<title>%s</title></circle></g>\n",
                picture->layout.places[place].x, picture->layout.places[place].y,
                picture->layout.radius, par_place_name(picture->machine, place).text);
    }
    free(chains);
    free(lanes);
}

// ---- The whole

static void write_caption(FILE *out, const ParMachine *machine) {
    if (machine->preset)
        fprintf(out, "%s, ", machine->preset);
    fprintf(out, "%s: %d node%s", machine->kind_name, machine->nodes,
            machine->nodes > 1 ? "s" : "");
    if (machine->keys.spares)
        fprintf(out, " and %d spare", machine->keys.spares);
    if (machine->stages)
        fprintf(out, ", %d switch%s", machine->switches, machine->switches > 1 ? "es" : "");
    fprintf(out, ", %d one-way links", machine->link_count);
}

static void draw_legend(const Picture *picture, bool has_routes) {
    FILE *out = picture->out;
    fputs("<g font-size=\"13\" fill=\"" INK "\">\n<text x=\"16\" y=\"22\" font-weight=\"bold\">",
          out);
    write_caption(out, picture->machine);
    fputs("</text>\n", out);
    if (picture->highest_load == 1)
        fputs("<text x=\"16\" y=\"43\">No link carries two messages.</text>\n", out);
    if (picture->highest_load > 1) {
        fputs("<text x=\"145\" y=\"43\" text-anchor=\"end\">Messages in all: 1</text>\n", out);
        for (int shade = 0; shade < SHADES; shade++)
            fprintf(out, "<rect x=\"%d\" y=\"34\" width=\"18\" height=\"9\" fill=\"%s\"/>\n",
                    150 + 18 * shade, load_colours[shade]);
        fprintf(out, "<text x=\"245\" y=\"43\">%" PRIu64 "</text>\n", picture->highest_load);
    }
    if (has_routes)
        fputs("<text x=\"310\" y=\"43\">Point at a sender for its routes.</text>\n", out);
    fputs("</g>\n", out);
}

void par_machine_draw(FILE *out, const ParMachine *machine, const ParRoutes *routes) {
    Picture picture = {.out = out, .machine = machine, .layout = par_lay_out(machine)};
    picture.pen = fmax(0.45, picture.layout.radius / 13);
    for (int link = 0; link < machine->link_count; link++)
        if (machine->links[link].messages > picture.highest_load)
            picture.highest_load = machine->links[link].messages;
    bool has_routes = routes && routes->first[routes->count] <= MOST_ROUTE_STEPS;
    double width = ceil(fmax(picture.layout.width, LEGEND_WIDTH));
    double height = ceil(picture.layout.height) + LEGEND_HEIGHT;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"par-machine\" width=\"%.0f\" "
            "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" style=\"max-width:100%%;height:auto\" "
            "font-family=\"sans-serif\" stroke-linejoin=\"round\" role=\"img\" aria-label=\"",
            width, height, width, height);
    write_caption(out, machine);
    fputs("\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
    draw_legend(&picture, has_routes);
    fprintf(out, "<g transform=\"translate(%.0f %d)\">\n", (width - picture.layout.width) / 2,
            LEGEND_HEIGHT);
    draw_links(&picture);
    draw_places(&picture);
    if (has_routes)
        draw_routes(&picture, routes);
    fputs("<g fill=\"" INK "\" stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\" "
          "text-anchor=\"middle\" pointer-events=\"none\">\n",
          out);
    draw_numbers(&picture);
    fputs("</g>\n</g>\n</svg>\n", out);
    par_layout_free(&picture.layout);
}
