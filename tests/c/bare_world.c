#include "bare_world.h"

#include "reference_walker.h"
#include "sim/space/cull.h"

#include <check.h>
#include <stdlib.h>

static void cull_nothing(const struct cull *cull, const struct page *page, const struct page *next,
                         struct survivors *survivors) {
    (void)next;
    (void)cull;
    for (size_t word = 0; word < PAGE_WORDS; word++)
        survivors->due[word] = survivors->near[word] = 0;
    for (uint32_t slot = 0; slot < PAGE_SLOTS; slot++) {
        page_set_bit(survivors->due, slot, page->projectiles[slot].alive);
        page_set_bit(survivors->near, slot, true);
    }
}

struct bare_world *bare_world_open(enum bare_path path, const struct hooks *hooks) {
    struct bare_world *bare = calloc(1, sizeof *bare);
    if (!bare) abort();
    REQUIRE_OK(catalog_init(&bare->catalog, memory_default_allocator(), path != PATH_FAST));
    if (path == PATH_REFERENCE) {
        bare->catalog.walker = reference_walker();
        bare->catalog.cull = cull_nothing;
        bare->catalog.look_ahead_ticks = 0;
    }
    salvo_world_def def = world_default_def();
    def.gravity = 10;
    REQUIRE_OK(world_create(&bare->catalog, &def, hooks, &bare->world));
    return bare;
}

void bare_world_close(struct bare_world *bare) {
    world_destroy(bare->world);
    catalog_free(&bare->catalog);
    free(bare);
}

struct prefab *bare_prefab(struct bare_world *bare) {
    size_t index = bare->catalog.prefabs.count;
    struct prefab *prefab = &bare->prefabs[index];
    *prefab = (struct prefab){.definition = (salvo_prefab)index,
                              .number = (uint32_t)index,
                              .name = "bare",
                              .start_speed = 20,
                              .max_life_time = INFINITY,
                              .mask = DEFAULT_MASK,
                              .auto_rotate = true,
                              .destroy_on_explosion = true,
                              .target_health = INFINITY,
                              .steerings = &bare->steerings[index]};
    REQUIRE(array_push(&bare->catalog.allocator, &bare->catalog.prefabs, prefab), "out of memory");
    return prefab;
}

struct steering *bare_steering(struct bare_world *bare, struct prefab *prefab, enum steering_kind kind) {
    prefab->steering_count = 1;
    bare->steerings[prefab->definition] = (struct steering){.kind = kind,
                                                            .gravity = NAN,
                                                            .drag_table = drag_table_g1(),
                                                            .ballistic_coefficient = 0.2,
                                                            .speed = NAN,
                                                            .acceleration = 30,
                                                            .max_speed = 60,
                                                            .turn_rate = 180,
                                                            .navigation_constant = 4,
                                                            .tumble_angle = 30,
                                                            .tumble_rate = 360,
                                                            .tumble_time = 0.2};
    return prefab->steerings;
}

salvo_launch_def bare_launch_def(vector position, vector velocity) {
    return (salvo_launch_def){.position = position,
                              .direction = vec_unit_or(velocity, vec(1, 0, 0)),
                              .speed = vec_length(velocity)};
}

salvo_id bare_launch(struct bare_world *bare, const struct prefab *prefab, salvo_launch_def def) {
    salvo_id id = 0;
    REQUIRE_OK(projectile_create(bare->world, prefab->definition, &def, 0, 0, &id));
    projectile_start(bare->world, id);
    return id;
}

salvo_body_def bare_body_def(const salvo_shape *shape, vector position) {
    return (salvo_body_def){.shape = shape, .position = position, .rotation = quat_identity()};
}

salvo_id bare_add(struct bare_world *bare, salvo_body_def def, bool is_target) {
    salvo_id id = 0;
    REQUIRE_OK(body_add(bare->world, &def, is_target, &id));
    return id;
}

bool runs_in_full(void) {
    const char *setting = getenv("SALVO_FULL");
    return setting && *setting == '1';
}
