/* The fields of `self` that kernels use, kept beside each page of projectiles. */
#include "sim/kernel.h"
#include "sim/steering/steering.h"

bool page_need_columns(const salvo_allocator *allocator, struct page *page, uint32_t count) {
    if (count <= page->column_count) return true;
    page_column *columns = memory_new(allocator, count, sizeof *columns);
    if (!columns) return false;
    for (uint32_t column = 0; column < count; column++)
        for (size_t slot = 0; slot < PAGE_SLOTS; slot++)
            columns[column][slot] = column < page->column_count ? page->columns[column][slot] : NAN;
    memory_free(allocator, page->columns, page->column_count, sizeof *columns);
    page->columns = columns;
    page->column_count = count;
    return true;
}

double projectile_column(const struct world *world, salvo_id projectile, uint32_t column) {
    const struct page *page = fleet_page(&world->fleet, id_slot(projectile));
    return column < page->column_count ? page->columns[column][id_slot(projectile) % PAGE_SLOTS] : NAN;
}

bool projectile_has_column_values(const struct world *world, salvo_id projectile) {
    for (uint32_t column = 0; column < fleet_page(&world->fleet, id_slot(projectile))->column_count; column++)
        if (!isnan(projectile_column(world, projectile, column))) return true;
    return false;
}

bool projectile_set_columns(struct world *world, salvo_id projectile, uint32_t first, const double *values,
                            uint32_t count) {
    struct page *page = fleet_page(&world->fleet, id_slot(projectile));
    if (!page_need_columns(world->allocator, page, first + count)) return false;
    for (uint32_t i = 0; i < count; i++)
        page->columns[first + i][id_slot(projectile) % PAGE_SLOTS] = values[i];
    return true;
}

void projectile_bar_kernels(struct world *world, salvo_id projectile) {
    struct projectile *p = fleet_find(&world->fleet, projectile);
    if (!p) return;
    p->bars_kernels = true;
    steering_file(world, p);
}
