/* A tick's cost against the number of projectiles in walled, beside the peers, as an SVG. */
#include "bench.h"
#include "peer.h"

#include <math.h>
#include <stdio.h>

enum {
    LINES = 3,
    POINTS = 7,
    LEFT = 70,
    RIGHT = 560,
    TOP = 50,
    BOTTOM = 350
};

static const size_t counts[POINTS] = {1000, 3000, 10000, 30000, 100000, 300000, 1000000};
static const struct {
    const char *name, *color;
} lines[LINES] = {{"Salvo", "#d1495b"}, {"Embree (rays)", "#00798c"}, {"Bullet", "#6b6b6b"}};

/* Milliseconds a tick. Embree's is the better of its two ways. */
static void measure_point(const struct settings *settings, size_t count, double *costs) {
    struct scene scene = scene_walled(count);
    struct flight *flight =
        flight_create(&scene, start_ballistic_engine(&scene, salvo_engine_def_default()), NULL);
    flight_warm_up(flight, LIFE_TICKS + LIFE_TICKS / 2);
    size_t ticks = count < 100000 ? 100000 / count : 1;
    struct method methods[] = {flight_method(flight, "Salvo", 4 * ticks),
                               peer_method(embree_caster(&scene, false), flight, ticks),
                               peer_method(embree_caster(&scene, true), flight, ticks),
                               peer_method(bullet_caster(&scene), flight, ticks)};
    measure(methods, 4, settings->rounds);
    costs[0] = methods[0].median_tick;
    costs[1] = fmin(methods[1].median_tick, methods[2].median_tick);
    costs[2] = methods[3].median_tick;
    printf("  %8zu projectiles: Salvo %.3f ms, Embree %.3f ms, Bullet %.3f ms\n", count, costs[0], costs[1],
           costs[2]);
    methods_destroy(methods, 4);
    scene_free(&scene);
}

static double x_of(double count) {
    return LEFT + (RIGHT - LEFT) * (log10(count) - 3) / 3;
}

static double y_of(double milliseconds) {
    return BOTTOM - (BOTTOM - TOP) * (log10(milliseconds) + 1.5) / 5;
}

static void draw_axes(FILE *file) {
    static const char *const count_labels[] = {"1,000", "10,000", "100,000", "1,000,000"};
    for (int power = 3; power <= 6; power++)
        fprintf(file,
                "<path d='M%.1f %dV%d' stroke='#ddd'/><text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
                x_of(pow(10, power)), TOP, BOTTOM, x_of(pow(10, power)), BOTTOM + 20,
                count_labels[power - 3]);
    for (int power = -1; power <= 3; power++)
        fprintf(file,
                "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
                LEFT, y_of(pow(10, power)), RIGHT, LEFT - 8, y_of(pow(10, power)) + 4, pow(10, power));
    fprintf(file,
            "<path d='M%d %.1fH%d' stroke='#333' stroke-dasharray='5 4'/><text x='%d' y='%.1f'>one frame at "
            "60 Hz</text>\n",
            LEFT, y_of(1000.0 / 60), RIGHT, LEFT + 6, y_of(1000.0 / 60) - 6);
    fprintf(file, "<text x='%d' y='%d' text-anchor='middle'>projectiles</text>\n", (LEFT + RIGHT) / 2,
            BOTTOM + 42);
    fprintf(
        file,
        "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>milliseconds a tick</text>\n",
        (TOP + BOTTOM) / 2);
    fprintf(file,
            "<text x='%d' y='28' font-size='15' font-weight='bold'>The walled scene on one thread</text>\n",
            LEFT);
}

static void draw(FILE *file, double costs[POINTS][LINES], size_t point_count) {
    fputs("<svg xmlns='http://www.w3.org/2000/svg' width='680' height='410' font-family='sans-serif' "
          "font-size='13'>\n"
          "<rect width='680' height='410' fill='white'/>\n",
          file);
    draw_axes(file);
    for (int line = 0; line < LINES; line++) {
        fprintf(file, "<polyline fill='none' stroke='%s' stroke-width='2.5' points='", lines[line].color);
        for (size_t i = 0; i < point_count; i++)
            fprintf(file, "%.1f,%.1f ", x_of((double)counts[i]), y_of(costs[i][line]));
        fprintf(file, "'/>\n<text x='%.1f' y='%.1f' fill='%s' font-weight='bold'>%s</text>\n",
                x_of((double)counts[point_count - 1]) + 8, y_of(costs[point_count - 1][line]) + 4,
                lines[line].color, lines[line].name);
    }
    fputs("</svg>\n", file);
}

void bench_curve(const struct settings *settings) {
    FILE *file = fopen(settings->plot_path, "w");
    if (!file) fail("cannot write '%s'", settings->plot_path);
    double costs[POINTS][LINES];
    size_t point_count = settings->quick ? 2 : POINTS;
    puts("\nwalled, by the number of projectiles");
    for (size_t i = 0; i < point_count; i++)
        measure_point(settings, counts[i], costs[i]);
    draw(file, costs, point_count);
    if (fclose(file) != 0) fail("cannot write '%s'", settings->plot_path);
}
