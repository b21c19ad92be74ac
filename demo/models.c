#include "models.h"

/* A point on the outline that is spun about z, with its normal. */
struct outline {
    float radius, z, outward, upward;
};

static const int quad_corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

static struct model_vertex *add_box(struct model_vertex *vertex) {
    for (int face = 0; face < 6; face++) {
        int axis = face % 3;
        float sign = face < 3 ? 1 : -1;
        for (int corner = 0; corner < 6; corner++, vertex++) {
            *vertex = (struct model_vertex){.bevel = 1};
            vertex->position.raw[axis] = vertex->normal.raw[axis] = sign;
            vertex->position.raw[(axis + 1) % 3] = sign * (2 * quad_corners[corner][0] - 1);
            vertex->position.raw[(axis + 2) % 3] = 2 * quad_corners[corner][1] - 1;
        }
    }
    return vertex;
}

static struct model_vertex *add_band(struct model_vertex *vertex, int sides, struct outline low,
                                     struct outline high) {
    for (int side = 0; side < sides; side++)
        for (int corner = 0; corner < 6; corner++) {
            struct outline at = quad_corners[corner][1] ? high : low;
            float angle = FULL_TURN * ((side + quad_corners[corner][0]) % sides) / sides;
            float x = cosf(angle), y = sinf(angle);
            *vertex++ = (struct model_vertex){xyz(x * at.radius, y * at.radius, at.z),
                                              xyz(x * at.outward, y * at.outward, at.upward), 0};
        }
    return vertex;
}

static struct outline on_sphere(int band, int bands) {
    float angle = GLM_PIf * band / bands;
    return (struct outline){sinf(angle), -cosf(angle), sinf(angle), -cosf(angle)};
}

size_t model_build(enum model model, int detail, struct model_vertex vertices[MAX_MODEL_VERTICES]) {
    static const int sides_by_detail[DETAIL_COUNT] = {8, 16, MAX_SIDES};
    int sides = sides_by_detail[detail];
    struct model_vertex *end = vertices;
    if (model == MODEL_BOX) return add_box(end) - vertices;
    if (model == MODEL_SPHERE) {
        for (int band = 0; band < sides / 2; band++)
            end = add_band(end, sides, on_sphere(band, sides / 2), on_sphere(band + 1, sides / 2));
        return end - vertices;
    }
    if (model == MODEL_CONE) {
        end = add_band(end, sides, (struct outline){0, -1, 2, -1}, (struct outline){1, 1, 2, -1});
    } else {
        end = add_band(end, sides, (struct outline){0, -1, 0, -1}, (struct outline){1, -1, 0, -1});
        end = add_band(end, sides, (struct outline){1, -1, 1, 0}, (struct outline){1, 1, 1, 0});
    }
    return add_band(end, sides, (struct outline){1, 1, 0, 1}, (struct outline){0, 1, 0, 1}) - vertices;
}
