#include "sim/store/history.h"

#include "sim/store/world_data.h"

#include <string.h>

static size_t page_size(size_t count) {
    return sizeof(struct history_page) + count * sizeof(struct past_body);
}

struct history_page *history_page_new(const salvo_allocator *allocator, size_t count) {
    struct history_page *page = memory_new(allocator, 1, page_size(count));
    if (!page) return NULL;
    page->references = 1;
    page->count = count;
    return page;
}

void history_page_release(const salvo_allocator *allocator, struct history_page *page) {
    if (!page || --page->references > 0) return;
    for (size_t i = 0; i < page->count; i++)
        body_release_geometry(&page->bodies[i].body);
    tree_free(allocator, &page->tree);
    memory_free(allocator, page, 1, page_size(page->count));
}

static void forget_until(const salvo_allocator *allocator, page_list *pages, double time) {
    size_t gone = 0;
    while (gone < pages->count && pages->items[gone]->until <= time)
        history_page_release(allocator, pages->items[gone++]);
    pages->count -= gone;
    if (gone > 0)
        memmove((void *)pages->items, (void *)(pages->items + gone),
                pages->count * sizeof(struct history_page *));
}

void history_clear(const salvo_allocator *allocator, struct history *history) {
    forget_until(allocator, &history->steps, INFINITY);
    forget_until(allocator, &history->rests, INFINITY);
}

void history_free(const salvo_allocator *allocator, struct history *history) {
    history_clear(allocator, history);
    array_free(allocator, &history->steps);
    array_free(allocator, &history->rests);
}

static struct history_page *add_page(struct world *world, page_list *pages, size_t count, double from,
                                     double until) {
    struct history_page *page = array_reserve(world->env.allocator, pages, pages->count + 1)
                                    ? history_page_new(world->env.allocator, count)
                                    : NULL;
    if (!remember_failure(world, page != NULL)) return NULL;
    page->from = from;
    page->until = until;
    pages->items[pages->count++] = page;
    return page;
}

static void copy_body(struct past_body *past, const struct body *body, double until) {
    past->body = *body;
    past->until = until;
    past->body.membership[SET_STATIC] = NOT_IN_SET;
    body_retain_geometry(body);
}

void history_note_change(struct world *world, struct body *body) {
    double now = world->state.clock.shown;
    if (world->env.settings.history == 0 || body->life != BODY_PRESENT || body->unchanged_since >= now)
        return;
    struct history_page *page =
        body->is_disabled ? NULL
                          : add_page(world, &world->state.history.rests, 1, body->unchanged_since, now);
    if (page) copy_body(page->bodies, body, now);
    body->unchanged_since = now;
}

void history_note_leaving(struct world *world, struct body *body) {
    const page_list *steps = &world->state.history.steps;
    history_note_change(world, body);
    double now = world->state.clock.shown;
    if (steps->count == 0 || body->unchanged_since <= now) return;
    struct past_body *past = history_page_find(steps->items[steps->count - 1], body->id);
    if (past) past->until = lesser(past->until, now);
}

struct past_body *history_page_find(struct history_page *page, salvo_id id) {
    size_t low = 0, high = page->count;
    uint32_t slot = id_slot(id);
    /* A hitbox has its projectile's id, which does not tell its slot. */
    while (id_kind(id) == ID_BODY && high - low > 1) {
        size_t middle = (low + high) / 2;
        *(page->bodies[middle].slot <= slot ? &low : &high) = middle;
    }
    for (; low < high; low++)
        if (page->bodies[low].body.id == id) return &page->bodies[low];
    return NULL;
}

/* One that has just jumped goes in too, so that a host which teleports on every tick fills no list of rests.
 */
static bool belongs_in_page(const struct body *body) {
    return body->life == BODY_PRESENT && !body->is_disabled && (body->moves || body->was_stirred);
}

void history_record_step(struct world *world) {
    const struct clock *clock = &world->state.clock;
    struct history *history = &world->state.history;
    struct body_store *bodies = &world->state.bodies;
    if (world->env.settings.history == 0 || clock->step_end == clock->step_start) return;
    forget_until(world->env.allocator, &history->steps, clock->step_start - world->env.settings.history);
    forget_until(world->env.allocator, &history->rests,
                 history->steps.count > 0 ? history->steps.items[0]->from : clock->step_start);

    size_t count = 0;
    for (size_t i = 0; i < bodies->active.count; i++)
        count += belongs_in_page(bodies_at(bodies, bodies->active.items[i]));
    struct history_page *page = add_page(world, &history->steps, count, clock->step_start, clock->step_end);
    if (!page) {
        history_clear(world->env.allocator, history);
        return;
    }
    page->dt = clock->dt;
    struct past_body *past = page->bodies;
    for (size_t i = 0; i < bodies->active.count; i++) {
        struct body *body = bodies_at(bodies, bodies->active.items[i]);
        if (!belongs_in_page(body)) continue;
        history_note_change(world, body);
        past->slot = bodies->active.items[i];
        copy_body(past++, body, page->until);
        body->unchanged_since = page->until;
    }
}
