#include "sim/save/multiplier_archive.h"

#include "sim/save/fields.h"
#include "sim/store/multipliers.h"
#include "sim/store/world_data.h"

void archive_multipliers(struct archive *archive, struct world *world, uint32_t *list) {
    uint32_t next = archive_reads(archive) ? 0 : *list;
    while (archive_is_ok(archive) && archive_flag(archive, "a further damage multiplier", next != 0)) {
        struct multiplier entry = next ? *multipliers_at(&world->state.bodies, next) : (struct multiplier){0};
        NAME("the kind of a damage multiplier", entry.kind);
        NUMBER("a damage multiplier", entry.factor, 0, MAX_DAMAGE_FACTOR);
        next = entry.next;
        if (archive_reads(archive) &&
            archive_require(archive, entry.kind, "a damage multiplier has no kind") &&
            archive_claim(archive, "damage multipliers", 1, sizeof entry))
            archive_try(archive, multipliers_set(world, list, entry.kind, entry.factor));
    }
}
