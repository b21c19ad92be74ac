#include "scrub.h"

#include "demo.h"

/* A key must be held this long to go on, or no tap would be short enough. */
#define DELAY_STEPS 10

static void go_to(struct demo *demo, const struct moment *moment) {
    if (!moment) return;
    struct stage *stage = &demo->stage;
    salvo_status status = history_restore(&stage->history, stage->world, moment);
    if (status != SALVO_OK) {
        announce_failure(demo, "Cannot go back or forth", salvo_engine_error(demo->engine));
        demo->scrub.key = 0;
        return;
    }
    demo->input.stance = moment->stance;
    stage_follow_jump(stage);
}

void scrub_begin(struct demo *demo, int key, int direction) {
    struct stage *stage = &demo->stage;
    if (!stage->world) return;
    /* The present must be there to come back to. */
    stage_keep_moment(demo);
    demo->is_paused = true;
    demo->scrub = (struct scrub){key, direction, 0};
    go_to(demo, history_neighbour(&stage->history, direction));
    demo->scrub.step = (double)stage->history.now - direction * DELAY_STEPS;
}

void scrub_advance(struct demo *demo, double steps) {
    struct scrub *scrub = &demo->scrub;
    const struct history *history = &demo->stage.history;
    scrub->step += scrub->direction * steps;
    if ((scrub->step - (double)history->now) * scrub->direction > 0)
        go_to(demo, history_towards(history, scrub->step));
}
