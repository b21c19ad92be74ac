#include "globe.h"

#include "base/random.h"
#include "geometry/math/elementary.h"

#include <check.h>

enum {
    RINGS = 9,
    SECTORS = 14,
    TRIANGLES = 2 * (RINGS - 1) * SECTORS
};

salvo_shape *make_globe(uint64_t *seed, vector center) {
    float vertices[RINGS][SECTORS][3];
    uint32_t indices[3 * TRIANGLES], *index = indices;
    for (int ring = 0; ring < RINGS; ring++)
        for (int sector = 0; sector < SECTORS; sector++) {
            bool is_pole = ring == 0 || ring == RINGS - 1;
            double down = PI * ring / (RINGS - 1), round = 2 * PI * sector / SECTORS,
                   across = is_pole ? 0 : sin(down);
            vector direction = vec(across * cos(round), cos(down), across * sin(round));
            vec_to_floats(vec_add_scaled(center, direction, is_pole ? 5 : random_between(seed, 4, 6)),
                          vertices[ring][sector]);
            if (ring == 0) continue;
            uint32_t here = ring * SECTORS + sector, next = ring * SECTORS + (sector + 1) % SECTORS;
            uint32_t quad[] = {here, next, here - SECTORS, next, next - SECTORS, here - SECTORS};
            for (size_t i = 0; i < COUNT_OF(quad); i++)
                *index++ = quad[i];
        }
    salvo_shape *globe;
    ck_assert(shape_mesh(test_maker(), &vertices[0][0][0], (size_t)RINGS * SECTORS, indices, TRIANGLES,
                         &globe) == SALVO_OK);
    return globe;
}

vector point_on_an_edge(uint64_t *seed, const salvo_shape *globe) {
    size_t count, corner = random_next(seed) % 3;
    const float *triangle = shape_triangles(globe, &count) + 9 * (random_next(seed) % TRIANGLES);
    vector from = vec_from_floats(triangle + 3 * corner),
           to = vec_from_floats(triangle + 3 * ((corner + 1) % 3));
    return vec_add_scaled(from, vec_sub(to, from), greater(random_between(seed, -1, 1), 0));
}
