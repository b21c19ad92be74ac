#include "sim/kernel.h"

#include "sim/motion/steering.h"

double projectile_column(const struct world *world, salvo_id projectile, uint32_t column) {
    const struct page *page = projectiles_page(&world->state.projectiles, id_slot(projectile));
    return column < page->column_count ? page->columns[column][id_slot(projectile) % PAGE_SLOTS] : NAN;
}

bool projectile_has_column_values(const struct world *world, salvo_id projectile) {
    for (uint32_t column = 0;
         column < projectiles_page(&world->state.projectiles, id_slot(projectile))->column_count; column++)
        if (!isnan(projectile_column(world, projectile, column))) return true;
    return false;
}

bool projectile_set_columns(struct world *world, salvo_id projectile, uint32_t first, const double *values,
                            uint32_t count) {
    if (!may_change(world, projectiles_at(&world->state.projectiles, id_slot(projectile)))) return true;
    struct page *page = projectiles_page(&world->state.projectiles, id_slot(projectile));
    if (!page_need_columns(world->env.allocator, page, first + count)) return false;
    for (uint32_t i = 0; i < count; i++)
        page->columns[first + i][id_slot(projectile) % PAGE_SLOTS] = values[i];
    return true;
}

void projectile_bar_kernels(struct world *world, salvo_id projectile) {
    struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    if (!p) return;
    p->bars_kernels = true;
    steering_register(world, p);
}
