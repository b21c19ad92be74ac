#include "sim/store/marks.h"

bool marks_add(const salvo_allocator *allocator, struct projectile_store *store, uint32_t *list,
               salvo_id body, bool until_left) {
    uint32_t index = pool_take(allocator, &store->marks, sizeof(struct mark));
    if (!index) return false;
    *projectiles_mark(store, index) = (struct mark){body, *list, until_left};
    *list = index;
    return true;
}

bool marks_contain(const struct projectile_store *store, uint32_t list, salvo_id body) {
    for (const struct mark *mark = projectiles_mark(store, list); mark;
         mark = projectiles_mark(store, mark->next))
        if (mark->body == body) return true;
    return false;
}

void marks_unlink(struct projectile_store *store, uint32_t *place) {
    uint32_t index = *place;
    *place = projectiles_mark(store, index)->next;
    pool_give(&store->marks, index);
}

void marks_remove(struct projectile_store *store, uint32_t *list, salvo_id body) {
    while (*list && projectiles_mark(store, *list)->body != body)
        list = &projectiles_mark(store, *list)->next;
    if (*list) marks_unlink(store, list);
}

void marks_clear(struct projectile_store *store, uint32_t *list) {
    while (*list)
        marks_unlink(store, list);
}
