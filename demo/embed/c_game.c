/* The smallest game: hold the trigger until the dummy falls. Run it from this folder. */
#include <salvo.h>

#include <stdio.h>
#include <stdlib.h>

static void check(salvo_engine *engine, salvo_status status) {
    if (status == SALVO_OK) return;
    fprintf(stderr, "%s\n", engine ? salvo_engine_error(engine) : salvo_status_text(status));
    exit(EXIT_FAILURE);
}

int main(void) {
    salvo_engine *engine = NULL;
    salvo_world *world = NULL;
    check(NULL, salvo_engine_create(NULL, &engine));
    check(engine, salvo_load(engine, "arsenal.lua"));
    check(engine, salvo_world_create(engine, NULL, &world));

    salvo_shape *ball = NULL;
    check(engine, salvo_shape_sphere(engine, 1, &ball));
    salvo_body_def dummy = salvo_body_def_default();
    dummy.shape = ball;
    dummy.position = (salvo_vec3){0, 0, -21};
    dummy.health = 100;
    check(engine, salvo_target_add(world, &dummy, NULL));
    salvo_shape_release(ball);

    salvo_id gun = 0;
    check(engine, salvo_weapon_add(world, "carbine", NULL, &gun));
    check(engine, salvo_weapon_set_eye(world, gun, (salvo_vec3){0, 0, 0}, (salvo_vec3){0, 0, -1}));
    check(engine, salvo_weapon_equip(world, gun, NULL));
    check(engine, salvo_weapon_trigger(world, gun, 1, true, NULL));

    for (int tick = 0; tick < 60; tick++) {
        check(engine, salvo_world_step(world, 1.0 / 60));
        salvo_events events = salvo_world_events(world);
        for (size_t i = 0; i < events.count; i++) {
            const salvo_event *event = salvo_event_at(events, i);
            if (event->type == SALVO_EVENT_DAMAGE) printf("%.2f s: %g damage\n", event->time, event->amount);
            if (event->type == SALVO_EVENT_DEATH) printf("%.2f s: the dummy falls\n", event->time);
        }
    }
    return salvo_engine_destroy(engine) == SALVO_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
