#include "sim/space/past_walk.h"

#include "sim/space/body_index.h"
#include "sim/store/past.h"

enum {
    FEWEST_FOR_TREE = 8
};

struct page_walk {
    const struct world *world;
    const struct history_page *page;
    enum set_name name;
    const struct visitor *visitor;
    double time, limit;
};

static double visit_copy(void *context, uint32_t item) {
    struct page_walk *walk = context;
    const struct past_body *past = &walk->page->bodies[item];
    bool is_member = walk->name == SET_TARGETS ? body_is_sought(&past->body) : past->body.shape != NULL;
    if (is_member && !past->body.zone && past_shows_copy(walk->world, past, walk->time))
        walk->limit = walk->visitor->visit(walk->visitor->context, &past->body);
    return walk->limit;
}

/* A page that has a plane in it, or for which memory runs out, is searched body by body. */
static void build_tree(const salvo_allocator *allocator, struct history_page *page) {
    page->is_indexed = true;
    struct box *boxes =
        page->count >= FEWEST_FOR_TREE ? memory_new(allocator, page->count, sizeof *boxes) : NULL;
    bool is_bounded = boxes != NULL;
    for (size_t i = 0; is_bounded && i < page->count; i++) {
        const struct body *body = &page->bodies[i].body;
        is_bounded = body->reach < INFINITY;
        boxes[i] = body_box(body, SET_TARGETS, page->from, page->until);
        if (is_bounded && body->shape)
            boxes[i] = box_union(boxes[i], body_box(body, SET_MOVING, page->from, page->until));
    }
    if (is_bounded && !tree_build(allocator, &page->tree, boxes, page->count)) page->tree.item_count = 0;
    memory_free(allocator, boxes, page->count, sizeof *boxes);
}

static void walk_step(struct page_walk *walk, struct history_page *page, const struct walk_path *path) {
    const struct tree_walker *walker = walk->world->env.catalog->walker;
    if (!page->is_indexed) build_tree(walk->world->env.allocator, page);
    walk->page = page;
    if (page->tree.item_count == 0 || path->until > page->until + 2 * INSTANT) {
        for (uint32_t i = 0; i < page->count && walk->limit >= 0; i++)
            visit_copy(walk, i);
    } else if (path->is_near) {
        walker->near(&page->tree, path->arc->position, walk->limit, visit_copy, walk);
    } else {
        walker->along(&page->tree, path->arc, lesser(path->limit, walk->limit), path->radius, visit_copy,
                      walk);
    }
}

void past_walk(const struct world *world, enum set_name name, struct walk_path path,
               const struct visitor *visitor) {
    if (name == SET_STATIC || path.limit < 0) return;
    struct page_walk walk = {world, NULL, name, visitor, past_view_time(world), path.limit};
    if (world->frame.past.step) walk_step(&walk, world->frame.past.step, &path);
    const page_list *rests = &world->state.history.rests;
    for (size_t i = rests->count; walk.limit >= 0 && i-- > 0 && rests->items[i]->until > walk.time;) {
        walk.page = rests->items[i];
        if (walk.page->from <= walk.time) visit_copy(&walk, 0);
    }
}
