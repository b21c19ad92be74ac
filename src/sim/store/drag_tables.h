/* The standard drag functions, as Mach number and drag coefficient. The figures are the US Army Ballistic
 * Research Laboratory's, and in the public domain. */
#ifndef SALVO_SIM_STORE_DRAG_TABLES_H
#define SALVO_SIM_STORE_DRAG_TABLES_H

#include <stddef.h>

struct drag_point {
    double mach, coefficient;
};

/* At least one point, in rising Mach order. It must outlive every projectile that uses it. */
struct drag_table {
    const struct drag_point *points;
    size_t count;
};

struct drag_table drag_table_g1(void);
struct drag_table drag_table_g7(void);

#endif
