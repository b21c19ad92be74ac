#include "sim/motion/posing.h"

#include "sim/motion/riding.h"
#include "sim/space/body_index.h"

static void move_stance(struct stance **to, struct stance **from) {
    stance_replace(to, *from);
    *from = NULL;
}

void posing_begin_swing(struct world *world, struct body *body) {
    struct posture *posture = &body->posture;
    move_stance(&posture->destination, &posture->goal);
    body_measure_swing(body, world->state.clock.now, world->state.clock.dt);
    body->change.has_stance_goal = false;
    body->is_swinging = posture->speed > 0;
    if (body->is_posed) {
        sets_note_reach(world, body);
    } else {
        body->is_posed = true;
        sets_insert(world, body);
    }
}

void posing_end_swing(struct world *world, struct body *body) {
    move_stance(&body->posture.stance, &body->posture.destination);
    body->posture.speed = 0;
    body->is_swinging = false;
    sets_note_reach(world, body);
}

static void change_shape(struct world *world, struct body *body) {
    struct posture *posture = &body->posture;
    sets_remove(world, body);
    const struct body before = *body;
    body->shape = posture->next_shape;
    posture->next_shape = NULL;
    posture->stance = NULL;
    body->is_posed = body->change.has_shape = false;
    if (!body->has_own_center) body->center = body->shape ? body->shape->center : vec_zero();
    sets_insert(world, body);
    riding_follow_new_shape(world, body, &before);
    stance_replace(&(struct stance *){before.posture.stance}, NULL);
    shape_release(before.shape);
}

void posing_jump(struct world *world, struct body *body) {
    if (body->change.has_shape) change_shape(world, body);
    if (!body->change.has_stance) return;
    move_stance(&body->posture.stance, &body->posture.next_stance);
    body->change.has_stance = false;
    body->is_posed = true;
}
