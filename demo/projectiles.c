#include "projectiles.h"

#define MAX_SENSES_SHOWN 200
#define CONE_RIBS 8
#define LONGEST_BLUR 6 /* In sizes. */
#define BLUR_SECONDS (1.0f / 60)

void projectiles_read(struct drawn_projectiles *drawn, salvo_world *world, double blend, bool needs_ids) {
    drawn->groups.count = 0;
    if (!list_reserve(&drawn->all, salvo_world_projectile_count(world) + 1)) return;
    struct drawn_projectile *first = drawn->all.items;
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = drawn->all.capacity;
    def.alpha = blend;
    def.groups = &drawn->groups;
    def.ids = (salvo_draw_array){needs_ids ? &first->id : NULL, sizeof *first};
    def.positions = (salvo_draw_array){&first->pose.position, sizeof *first};
    def.rotations = (salvo_draw_array){&first->pose.rotation, sizeof *first};
    def.velocities = (salvo_draw_array){&first->velocity, sizeof *first};
    if (salvo_world_draw(world, &def, &drawn->all.count) != SALVO_OK) drawn->groups.count = 0;
}

static vec3s behind(struct pose pose, float distance) {
    return pose_point(pose, xyz(0, 0, distance));
}

/* Crossed plates, as on a rocket's or an arrow's tail. */
static void add_fins(struct picture *picture, struct pose pose, float span, float length,
                     struct surface surface) {
    picture_solid(picture, MODEL_BOX, pose, xyz(span, span / 12, length), surface);
    picture_solid(picture, MODEL_BOX, pose, xyz(span / 12, span, length), surface);
}

static void draw_rocket(struct picture *picture, const struct look *look, struct pose pose) {
    float size = look->size;
    struct surface hull = {.color = rgb(0xD8DCE0)}, trim = {.color = look->color, .glow = 0.4f};
    vec3s neck = behind(pose, 0.3f * size), nozzle = behind(pose, 2.6f * size);
    picture_rod(picture, MODEL_CONE, neck, behind(pose, -0.6f * size), 0.35f * size, trim);
    picture_rod(picture, MODEL_CYLINDER, neck, nozzle, 0.35f * size, hull);
    add_fins(picture, (struct pose){behind(pose, 2.2f * size), pose.rotation}, 0.8f * size, 0.35f * size,
             trim);
    picture_sprite(picture, SPRITE_GLOW, behind(pose, 3 * size), behind(pose, 5 * size), 0.9f * size,
                   shine(look->color, 1));
    picture_light(picture, (struct light){nozzle, 25 * size, glms_vec3_scale(look->color, 0.25f)});
}

static void draw_arrow(struct picture *picture, const struct look *look, struct pose pose) {
    float size = look->size;
    struct surface shaft = {.color = look->color, .glow = 0.3f}, head = {.color = rgb(0xE0E4E8)};
    picture_rod(picture, MODEL_CONE, behind(pose, size), behind(pose, -size), 0.6f * size, head);
    picture_rod(picture, MODEL_CYLINDER, behind(pose, size), behind(pose, 13 * size), 0.22f * size, shaft);
    add_fins(picture, (struct pose){behind(pose, 11.5f * size), pose.rotation}, 0.9f * size, size, head);
}

static void draw_blades(struct picture *picture, const struct look *look, struct pose pose, double time) {
    struct surface surface = {.color = look->color, .glow = 0.5f};
    float angle = (float)fmod(time * 25, FULL_TURN);
    for (int arm = 0; arm < 2; arm++, angle += 2)
        picture_rod(picture, MODEL_CONE, pose.position,
                    along(pose.position, xyz(cosf(angle), 0, sinf(angle)), look->size), look->size / 6,
                    surface);
}

static void draw_disc(struct picture *picture, const struct look *look, struct pose pose, double time) {
    struct surface surface = {.color = look->color, .glow = 0.2f};
    float radius = look->size / 2, angle = (float)fmod(time * 20, FULL_TURN);
    picture_rod(picture, MODEL_CYLINDER, along(pose.position, xyz(0, 1, 0), -0.04f * radius),
                along(pose.position, xyz(0, 1, 0), 0.04f * radius), 0.75f * radius, surface);
    /* The corners of three squares make its teeth. */
    for (int square = 0; square < 3; square++)
        picture_solid(picture, MODEL_BOX,
                      (struct pose){pose.position, glms_quatv(angle + square * FULL_TURN / 12, xyz(0, 1, 0))},
                      xyz(0.71f * radius, 0.02f * radius, 0.71f * radius), surface);
}

static void draw_ball(struct picture *picture, const struct look *look, struct pose pose) {
    picture_solid(picture, MODEL_SPHERE, pose, glms_vec3_fill(look->size / 2),
                  (struct surface){.color = look->color, .glow = 0.35f});
    picture_sprite(picture, SPRITE_PUFF, pose.position, pose.position, 1.6f * look->size,
                   shine(look->color, 0.4f));
}

static void draw_glow(struct picture *picture, const struct look *look, vec3s position, vec3s motion) {
    float length = glms_vec3_norm(motion), longest = LONGEST_BLUR * look->size;
    vec3s tail = along(position, motion, length > longest ? -longest / length : -1);
    picture_sprite(picture, SPRITE_GLOW, tail, position, look->size, shine(look->color, 1));
}

void projectiles_draw(const struct drawn_projectiles *drawn, struct looks *looks, struct picture *picture,
                      double time) {
    for (size_t place = 0; place < drawn->groups.count; place++) {
        salvo_draw_group group = drawn->groups.items[place];
        const struct look *look = looks_of(looks, group.prefab);
        for (size_t index = 0; index < group.count; index++) {
            const struct drawn_projectile *one = &drawn->all.items[group.first + index];
            switch (look->model) {
            case LOOK_BALL: draw_ball(picture, look, one->pose); break;
            case LOOK_ROCKET: draw_rocket(picture, look, one->pose); break;
            case LOOK_ARROW: draw_arrow(picture, look, one->pose); break;
            case LOOK_BLADES: draw_blades(picture, look, one->pose, time); break;
            case LOOK_DISC: draw_disc(picture, look, one->pose, time); break;
            case LOOK_GLOW:
                draw_glow(picture, look, one->pose.position, glms_vec3_scale(one->velocity, BLUR_SECONDS));
            }
        }
    }
}

static void draw_globe(struct picture *picture, vec3s center, float radius, struct ink ink) {
    for (int axis = 0; axis < 3 && radius > 0; axis++)
        picture_circle(picture, center, xyz(axis == 0, axis == 1, axis == 2), radius, ink);
}

static void draw_cone(struct picture *picture, struct pose pose, float radius, float degrees,
                      struct ink ink) {
    if (degrees >= 180) {
        draw_globe(picture, pose.position, radius, ink);
        return;
    }
    float depth = radius * cosf(glm_rad(degrees)), width = radius * sinf(glm_rad(degrees));
    picture_circle(picture, behind(pose, -depth), glms_quat_rotatev(pose.rotation, xyz(0, 0, 1)), width, ink);
    for (int rib = 0; rib < CONE_RIBS; rib++) {
        float angle = FULL_TURN * rib / CONE_RIBS;
        vec3s rim = pose_point(pose, xyz(width * cosf(angle), width * sinf(angle), -depth));
        picture_sprite(picture, SPRITE_LINE, pose.position, rim, 0, ink);
    }
}

static void draw_senses(const struct drawn_projectile *one, const struct look *look, salvo_world *world,
                        struct picture *picture) {
    struct pose pose = one->pose;
    draw_globe(picture, pose.position, look->fuse_radius, paint(rgb(0xFF5030), 0.9f));
    if (look->seeker_radius > 0)
        draw_cone(picture, pose, look->seeker_radius, look->seeker_angle, paint(rgb(0x50FF70), 0.35f));
    const salvo_projectile_info *info;
    if (salvo_projectile_read(world, one->id, &info) != SALVO_OK) return;
    draw_globe(picture, pose.position, (float)info->collision_radius, paint(rgb(0x30FFFF), 0.9f));
    if (info->has_aim_point)
        picture_sprite(picture, SPRITE_LINE, pose.position, vector_of(info->aim_point), 0,
                       paint(rgb(0xFFE040), 0.7f));
}

void projectiles_draw_senses(const struct drawn_projectiles *drawn, struct looks *looks, salvo_world *world,
                             struct picture *picture) {
    for (size_t place = 0; place < drawn->groups.count; place++) {
        salvo_draw_group group = drawn->groups.items[place];
        for (size_t index = group.first; index < group.first + group.count && index < MAX_SENSES_SHOWN;
             index++)
            draw_senses(&drawn->all.items[index], looks_of(looks, group.prefab), world, picture);
    }
}
