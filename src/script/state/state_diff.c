#include "script/state/state_diff.h"

#include "script/state/protected.h"
#include "script/state/state_hash.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST_DESCENT = 64
};

/* Marks a node of the first graph that the search has entered, in place of its depth. */
#define ENTERED 0

struct side {
    struct snapshot_at at;
    struct graph graph;
    struct digest digest;
};

struct comparison {
    struct side sides[2];
    struct text *text;
    bool is_found;
};

static void end_with_values(struct comparison *comparison, const char *first, const char *second) {
    text_add(comparison->text, " is %s in the first and %s in the second", first, second);
    comparison->is_found = true;
}

static void end_with_absence(struct comparison *comparison, int side) {
    text_add(comparison->text, " is only in the %s", side == 0 ? "first" : "second");
    comparison->is_found = true;
}

/* ---- What is in C ---- */

static void reopen(struct side *side, size_t listed_object) {
    digest_close(&side->digest);
    digest_open(&side->digest, side->at.snapshot->resource.engine, ARCHIVE_LIST);
    side->digest.archive.listed_object = listed_object;
}

/* Two lists of fields are alike up to the first that differs. */
static void compare_lines(struct comparison *comparison, const char *separator) {
    const struct archive *a = &comparison->sides[0].digest.archive, *b = &comparison->sides[1].digest.archive;
    for (size_t i = 0; i < a->lines.count && i < b->lines.count; i++) {
        if (strcmp(a->lines.items[i].value, b->lines.items[i].value) == 0) continue;
        text_add(comparison->text, "%s%s", separator, a->lines.items[i].field);
        end_with_values(comparison, a->lines.items[i].value, b->lines.items[i].value);
        return;
    }
}

static bool is_same_object(const struct archive_object *a, const struct archive_object *b) {
    return a->id == b->id && strcmp(a->kind, b->kind) == 0;
}

static bool has_object(const struct archive *archive, const struct archive_object *object) {
    for (size_t i = 0; i < archive->objects.count; i++)
        if (is_same_object(&archive->objects.items[i], object)) return true;
    return false;
}

static void add_object(struct text *text, const struct archive_object *object) {
    text_add(text, "%s", object->kind);
    if (object->id) text_add(text, " %" PRIu64, object->id);
    if (object->name) text_add(text, " \"%s\"", object->name);
}

static salvo_status list_simulations(struct comparison *comparison, size_t listed_object) {
    for (struct side *side = comparison->sides; side < comparison->sides + 2; side++) {
        reopen(side, listed_object);
        digest_simulation(&side->digest, side->at.snapshot);
        if (!archive_is_ok(&side->digest.archive))
            return error_out_of_memory(comparison->sides[0].digest.archive.error);
    }
    return SALVO_OK;
}

static salvo_status compare_simulations(struct comparison *comparison) {
    const struct archive *a = &comparison->sides[0].digest.archive, *b = &comparison->sides[1].digest.archive;
    TRY(list_simulations(comparison, 0));
    /* Both end with the same object, so neither runs out before a difference is met. */
    for (size_t i = 0; i < a->objects.count && i < b->objects.count; i++) {
        const struct archive_object *first = &a->objects.items[i], *second = &b->objects.items[i];
        if (!is_same_object(first, second)) {
            int side = has_object(b, first);
            add_object(comparison->text, side == 0 ? first : second);
            end_with_absence(comparison, side);
        } else if (first->hash != second->hash) {
            add_object(comparison->text, first);
            TRY(list_simulations(comparison, i + 1));
            compare_lines(comparison, ": ");
            if (!comparison->is_found) text_add(comparison->text, " differs in the end of a long text");
            comparison->is_found = true;
        }
        if (comparison->is_found) break;
    }
    return SALVO_OK;
}

/* ---- What is in Lua ---- */

static void compare_nodes(struct comparison *comparison, struct node *a, const struct node *b,
                          unsigned depth);

static const struct entry *skip_unhashed(const struct entry *entry, const struct entry *end) {
    while (entry < end && entry->is_unhashed)
        entry++;
    return entry < end ? entry : NULL;
}

static bool can_descend(const struct node *a, const struct node *b) {
    bool has_parts =
        a->kind == NODE_TABLE || a->kind == NODE_HIT ||
        (a->kind == NODE_HANDLE && !node_is_live_handle(a) && !node_is_live_handle(b)) ||
        (a->kind == NODE_NAMED && b->kind == NODE_NAMED && item_compare(&a->name, &b->name) == 0);
    return a->kind == b->kind && has_parts;
}

/* A missing table is compared as an empty one, so that `data.hits` is named and not just `data`. */
static struct node *node_of(const struct graph *graph, const struct item *item, struct node *empty) {
    return item->type == ITEM_NODE  ? &graph->nodes.items[item->as.node]
           : item->type == ITEM_NIL ? empty
                                    : NULL;
}

static void compare_values(struct comparison *comparison, const struct item *a, const struct item *b,
                           unsigned depth) {
    const struct graph *graphs[] = {&comparison->sides[0].graph, &comparison->sides[1].graph};
    struct node empty = {NODE_TABLE, .depth = ENTERED + 1};
    struct node *first = node_of(graphs[0], a, depth == 0 ? &empty : NULL),
                *second = node_of(graphs[1], b, depth == 0 ? &empty : NULL);
    if (first && second && can_descend(first, second) && depth < DEEPEST_DESCENT) {
        if (first->depth != ENTERED) compare_nodes(comparison, first, second, depth + 1);
        return;
    }
    struct text values[2] = {0};
    text_add_item(&values[0], graphs[0], a);
    text_add_item(&values[1], graphs[1], b);
    end_with_values(comparison, values[0].characters,
                    strcmp(values[0].characters, values[1].characters) ? values[1].characters : "another");
}

static void compare_entries(struct comparison *comparison, const struct node *a, const struct node *b,
                            unsigned depth) {
    static const struct item nil = {.type = ITEM_NIL};
    const struct graph *graphs[] = {&comparison->sides[0].graph, &comparison->sides[1].graph};
    const struct entry *x = node_entries(graphs[0], a), *x_end = x + a->count,
                       *y = node_entries(graphs[1], b), *y_end = y + b->count;
    for (size_t length = comparison->text->length; !comparison->is_found;) {
        comparison->text->length = length;
        const struct entry *first = skip_unhashed(x, x_end), *second = skip_unhashed(y, y_end);
        if (!first && !second) return;
        int order = !second                                                                   ? -1
                    : !first                                                                  ? 1
                    : item_hash(graphs[0], &first->key) == item_hash(graphs[1], &second->key) ? 0
                    : item_compare(&first->key, &second->key) <= 0                            ? -1
                                                                                              : 1;
        const struct item *mine = order <= 0 ? &first->value : &nil,
                          *theirs = order >= 0 ? &second->value : &nil;
        if (order <= 0) x = first + 1;
        if (order >= 0) y = second + 1;
        if (item_hash(graphs[0], mine) == item_hash(graphs[1], theirs)) continue;
        text_add_key(comparison->text, graphs[order > 0], order > 0 ? b : a,
                     order > 0 ? &second->key : &first->key, depth == 0);
        compare_values(comparison, mine, theirs, depth);
    }
}

static void compare_nodes(struct comparison *comparison, struct node *a, const struct node *b,
                          unsigned depth) {
    a->depth = ENTERED;
    for (int side = 0; side < 2; side++) {
        reopen(&comparison->sides[side], 1);
        archive_begin_object(&comparison->sides[side].digest.archive, "", 0, NULL);
        digest_fields(&comparison->sides[side].digest, side == 0 ? a : b);
    }
    compare_lines(comparison, depth == 0 ? "" : ": ");
    compare_entries(comparison, a, b, depth);
}

static void compare_roots(struct comparison *comparison, struct node *a, const struct node *b,
                          const struct node *named) {
    comparison->text->length = 0;
    text_add_root(comparison->text, named);
    text_add(comparison->text, ": ");
    compare_nodes(comparison, a, b, 0);
}

static const struct handle_root *root_at(const struct graph *graph, size_t *index) {
    while (*index < graph->handles.count &&
           node_is_blank(graph, &graph->nodes.items[graph->handles.items[*index].node]))
        ++*index;
    return *index < graph->handles.count ? &graph->handles.items[*index] : NULL;
}

/* The simulations are equal, so a projectile or body whose handle is on one side only has a blank one on the
 * other. */
static void compare_handles(struct comparison *comparison) {
    const struct graph *graphs[] = {&comparison->sides[0].graph, &comparison->sides[1].graph};
    for (size_t i = 0, j = 0; !comparison->is_found;) {
        const struct handle_root *x = root_at(graphs[0], &i), *y = root_at(graphs[1], &j);
        if (!x && !y) return;
        int order = !y ? -1 : !x ? 1 : handle_root_compare(x, y);
        struct node blank = {NODE_TABLE, .depth = ENTERED + 1};
        struct node *a = order <= 0 ? &graphs[0]->nodes.items[graphs[0]->handles.items[i++].node] : &blank;
        const struct node *b =
            order >= 0 ? &graphs[1]->nodes.items[graphs[1]->handles.items[j++].node] : &blank;
        if (order != 0 || a->hash != b->hash) compare_roots(comparison, a, b, order <= 0 ? a : b);
        if (order == 0 || comparison->is_found) continue;
        comparison->text->length = 0;
        text_add_root(comparison->text, order < 0 ? a : b);
        text_add(comparison->text, ": a part that is switched off or written to");
        end_with_absence(comparison, order > 0);
    }
}

static salvo_status compare_graphs(lua_State *L, void *context) {
    struct comparison *comparison = context;
    struct side *first = &comparison->sides[0], *second = &comparison->sides[1];
    graph_of_snapshot(&second->graph, L, second->at.snapshot, 1);
    graph_hash(&second->graph);
    struct node *a = first->graph.nodes.items, *b = second->graph.nodes.items;
    if (a->hash != b->hash) compare_roots(comparison, a, b, a);
    compare_handles(comparison);
    if (comparison->is_found) return SALVO_OK;
    comparison->text->length = 0;
    text_add(comparison->text, "they differ in which tables lead back to which");
    return SALVO_OK;
}

/* Both graphs must be on a Lua stack at once, so the second is built inside the first's call. */
static salvo_status build_first_graph(lua_State *L, void *context) {
    struct comparison *comparison = context;
    struct side *first = &comparison->sides[0], *second = &comparison->sides[1];
    salvo_engine *engine = first->at.snapshot->resource.engine, *other = second->at.snapshot->resource.engine;
    bool is_shared = other == engine;
    if (is_shared) lua_rawgeti(L, 1, 2);
    int index = is_shared ? lua_gettop(L) : second->at.index;
    lua_rawgeti(L, 1, 1);
    graph_of_snapshot(&first->graph, L, first->at.snapshot, -1);
    graph_hash(&first->graph);
    salvo_status status =
        call_with_value(other, is_shared ? L : second->at.L, index, compare_graphs, comparison);
    if (status != SALVO_OK && !is_shared) engine->catalog.error = other->catalog.error;
    return status;
}

salvo_status snapshot_diff(struct snapshot_at first, struct snapshot_at second, struct text *text) {
    salvo_engine *engine = first.snapshot->resource.engine, *other = second.snapshot->resource.engine;
    uint64_t hashes[2];
    *text = (struct text){0};
    TRY(snapshot_hash(first.L, first.snapshot, first.index, &hashes[0]));
    if (snapshot_hash(second.L, second.snapshot, second.index, &hashes[1]) != SALVO_OK) {
        if (other != engine) engine->catalog.error = other->catalog.error;
        return other->catalog.error.status;
    }
    if (hashes[0] == hashes[1]) return SALVO_OK;

    lua_createtable(first.L, 2, 0);
    lua_pushvalue(first.L, first.index);
    lua_rawseti(first.L, -2, 1);
    if (other == engine) {
        lua_pushvalue(first.L, second.index);
        lua_rawseti(first.L, -2, 2);
    }
    struct comparison comparison = {{{.at = first}, {.at = second}}, text, false};
    salvo_status status = compare_simulations(&comparison);
    if (status == SALVO_OK && !comparison.is_found)
        status = call_with_value(engine, first.L, -1, build_first_graph, &comparison);
    lua_pop(first.L, 1);
    for (int side = 0; side < 2; side++) {
        graph_free(&comparison.sides[side].graph);
        digest_close(&comparison.sides[side].digest);
    }
    return status;
}
