/* Chooses batches, runs their kernels, and does for each lane what vectors cannot. */
#include "sim/motion/kernel_batch.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/open_air_turn.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define FOR_EACH_BIT(name, mask)                                                                             \
    for (uint64_t left_##name = (mask), name; left_##name && ((name) = __builtin_ctzll(left_##name), true);  \
         left_##name &= left_##name - 1)

static size_t slot_of(const struct batch *batch, size_t lane) {
    return (size_t)batch->blocks[lane / LANES] * LANES + lane % LANES;
}

static struct projectile *projectile_in(const struct batch *batch, size_t lane) {
    return &batch->page->projectiles[slot_of(batch, lane)];
}

static void set_vector(kernel_register *registers, size_t lane, vector value) {
    registers[0][lane] = value.x;
    registers[1][lane] = value.y;
    registers[2][lane] = value.z;
}

static bool reads(const struct batch *batch, enum kernel_input input) {
    return batch->kernel->program.inputs_read >> input & 7;
}

/* Starts an empty batch for a kernel of `first`. False if that is NULL, or memory runs out. */
static bool open_batch(struct batch *batch, const struct projectile *first, const struct kernel *kernel) {
    enum {
        ALIGNMENT = 64
    };
    struct world *world = batch->world;
    batch->kernel = kernel;
    batch->life_time = prefab_of(world, first)->max_life_time;
    batch->count = batch->members = batch->unusual = batch->failed = batch->steered = batch->turned = 0;
    if (!batch->kernel) return false;

    const struct kernel_program *program = &batch->kernel->program;
    size_t old_capacity = world->cache.kernel_scratch.capacity;
    if (!array_reserve(world->env.allocator, &world->cache.kernel_scratch,
                       program->register_count * KERNEL_BLOCK + ALIGNMENT / sizeof(double)))
        return false;
    double *scratch = world->cache.kernel_scratch.items;
    for (size_t i = old_capacity; i < world->cache.kernel_scratch.capacity; i++)
        scratch[i] = 1;
    batch->registers = (kernel_register *)(scratch + -(uintptr_t)scratch % ALIGNMENT / sizeof(double));
    return program->write_count == 0 ||
           page_need_columns(world->env.allocator, batch->page, batch->kernel->column_count);
}

/* Returns whether its record allows it to be a bare line. */
static inline bool enter(kernel_register *registers, size_t lane, struct projectile *p) {
    set_vector(registers + KERNEL_POSITION, lane, vec_from_floats(p->residual));
    registers[KERNEL_AGE][lane] = p->birth;
    p->quick_contacts = 0;
    return record_is_bare(p);
}

/* ---- Gathering ---- */

static void gather_unusual(const struct batch *batch, size_t lane) {
    const struct world *world = batch->world;
    const struct projectile *p = projectile_in(batch, lane);
    struct arc aim;
    set_vector(batch->registers + KERNEL_POSITION, lane, flight_position(world, p, batch->time));
    double scale = time_scale_of(world, p);
    set_vector(batch->registers + KERNEL_VELOCITY, lane,
               vec_scale(flight_velocity(world, p, batch->time), 1 / scale));
    batch->registers[KERNEL_AGE][lane] = greater(0, age_at(world, p, world->state.clock.shown));
    batch->registers[KERNEL_DT][lane] = batch->dt * scale;
    if (reads(batch, KERNEL_FORWARD))
        set_vector(batch->registers + KERNEL_FORWARD, lane, flight_forward(world, p, batch->time));
    if (reads(batch, KERNEL_AIM_POINT) && aim_path(world, p, batch->time, 0, &aim))
        set_vector(batch->registers + KERNEL_AIM_POINT, lane, aim.position);
}

static void gather_fields(const struct batch *batch) {
    for (size_t i = 0; i < batch->kernel->program.field_count; i++) {
        struct kernel_field field = batch->kernel->fields[i];
        double *target = batch->registers[KERNEL_FIRST_FIELD + i];
        kernel_fill(target, field.configured, batch->count);
        if (field.column >= batch->page->column_count) continue;
        const double *column = batch->page->columns[field.column];
        FOR_EACH_BIT(lane, batch->members) {
            if (!isnan(column[slot_of(batch, lane)])) target[lane] = column[slot_of(batch, lane)];
        }
    }
}

static void gather_rest(const struct batch *batch) {
    for (int axis = 0; axis < 3 && reads(batch, KERNEL_AIM_POINT); axis++)
        kernel_fill(batch->registers[KERNEL_AIM_POINT + axis], NAN, batch->count);
    kernel_fill(batch->registers[KERNEL_DT], batch->dt, batch->count);
    FOR_EACH_BIT(lane, batch->unusual & batch->members) {
        gather_unusual(batch, lane);
    }
    gather_fields(batch);
    kernel_load_constants(&batch->kernel->program, batch->registers, batch->count);
}

/* ---- Scattering ---- */

static void restart(const struct batch *batch, size_t lane) {
    kernel_register *registers = batch->registers, *position = registers + KERNEL_POSITION;
    const uint16_t *velocity = batch->kernel->program.velocity;
    struct projectile *p = projectile_in(batch, lane);
    flight_restart(batch->world, p, batch->time, vec(position[0][lane], position[1][lane], position[2][lane]),
                   vec_scale(vec(registers[velocity[0]][lane], registers[velocity[1]][lane],
                                 registers[velocity[2]][lane]),
                             time_scale_of(batch->world, p)));
    if (batch->air) open_air_spare(batch->world, batch->air, p);
}

static void scatter_records(const struct batch *batch) {
    if (!batch->turned) return;
    const struct world *world = batch->world;
    const struct prefab *prefab = prefab_of(world, projectile_in(batch, __builtin_ctzll(batch->turned)));
    FOR_EACH_BIT(lane, batch->turned) {
        struct projectile *p = projectile_in(batch, lane);
        line_note_turn(p, batch->residual[0][lane], batch->residual[1][lane], batch->residual[2][lane]);
        if (hands_over_by(world, prefab, p, batch->time + batch->air->span))
            projectiles_block(&world->state.projectiles, p->slot)->wake[p->slot % LANES] = -INFINITY;
    }
}

static void scatter_fields(const struct batch *batch) {
    const struct kernel_program *program = &batch->kernel->program;
    for (size_t i = 0; i < program->write_count; i++) {
        const double *source = batch->registers[program->writes[i].source];
        double *column = batch->page->columns[batch->kernel->fields[program->writes[i].field].column];
        FOR_EACH_BIT(lane, batch->members & ~batch->failed) {
            if (!isnan(source[lane])) column[slot_of(batch, lane)] = source[lane];
        }
    }
}

static void run(struct batch *batch) {
    bool uses_avx2 = batch->world->env.catalog->uses_avx2;
    const struct batch_mover *mover = &batch_mover_portable;
#ifdef SALVO_HAVE_AVX2
    if (uses_avx2) mover = &batch_mover_avx2;
#endif
    mover->gather(batch);
    gather_rest(batch);
    kernel_run(&batch->kernel->program, batch->registers, batch->count, uses_avx2);
    mover->scatter(batch);
    scatter_records(batch);
    FOR_EACH_BIT(lane, batch->steered & ~batch->turned) {
        restart(batch, lane);
    }
    scatter_fields(batch);
}

/* ---- Choosing batches ---- */

bool kernel_tick(struct world *world, struct projectile *p, const struct kernel *kernel, double time,
                 double dt) {
    if (!kernel || p->bars_kernels) return false;
    struct batch batch = {world, projectiles_page(&world->state.projectiles, p->slot), .time = time,
                          .dt = dt};
    if (!open_batch(&batch, p, kernel)) return false;
    batch.blocks[0] = p->slot % PAGE_SLOTS / LANES;
    batch.count = LANES;
    batch.members = batch.unusual = (uint64_t)1 << p->slot % LANES;
    enter(batch.registers, p->slot % LANES, p);
    run(&batch);
    return !batch.failed;
}

/* A bit for each slot of a block. */
struct page_work {
    uint8_t waiting[PAGE_BLOCKS];
    uint8_t alone[PAGE_BLOCKS]; /* For steering_tick. */
};

/* Adds those of a block that wait and are steered as `first` is. */
static void add_block(struct batch *batch, struct page_work *work, size_t block,
                      const struct projectile *first) {
    struct projectile *projectiles = &batch->page->projectiles[block * LANES];
    const double *starts = batch->page->blocks[block].start;
    kernel_register *registers = batch->registers;
    uint32_t prefab = first->prefab, steering = first->steering, alike = 0, members = 0, unusual = 0;
    size_t base = batch->count;
    FOR_EACH_BIT(place, work->waiting[block]) {
        struct projectile *p = &projectiles[place];
        if (p->prefab != prefab || p->steering != steering) continue;
        alike |= 1U << place;
        if (p->unsteered || p->next_event || starts[place] > batch->time) continue;
        members |= 1U << place;
        if (!enter(registers, base + place, p)) unusual |= 1U << place;
    }
    work->waiting[block] &= ~alike;
    work->alone[block] |= alike & ~members;
    if (!members) return;
    batch->blocks[base / LANES] = (uint8_t)block;
    batch->members |= (uint64_t)members << base;
    batch->unusual |= (uint64_t)unusual << base;
    batch->count += LANES;
}

static void run_batch_from(struct batch *batch, struct page_work *work, size_t block) {
    unsigned place = (unsigned)__builtin_ctz(work->waiting[block]);
    const struct projectile *first = &batch->page->projectiles[block * LANES + place];
    if (!open_batch(batch, first, kernel_of(batch->world, first))) {
        work->waiting[block] ^= 1U << place;
        work->alone[block] |= 1U << place;
        return;
    }
    for (; block < PAGE_BLOCKS && batch->count < KERNEL_BLOCK; block++)
        if (work->waiting[block]) add_block(batch, work, block, first);
    if (batch->members) run(batch);
    FOR_EACH_BIT(lane, batch->failed) {
        work->alone[batch->blocks[lane / LANES]] |= 1U << lane % LANES;
    }
}

/* Scripts can change anything, so they run only once the page's batches are done. */
static void tick_page(struct batch *batch) {
    struct page *page = batch->page;
    struct page_work work = {0};
    for (size_t block = 0; block < PAGE_BLOCKS; block++)
        work.waiting[block] = (uint8_t)(page->traced[block * LANES / 64] >> block * LANES % 64);
    for (size_t block = 0; block < PAGE_BLOCKS; block++)
        while (work.waiting[block])
            run_batch_from(batch, &work, block);
    for (size_t block = 0; block < PAGE_BLOCKS; block++) {
        FOR_EACH_BIT(place, work.alone[block]) {
            struct projectile *p = &page->projectiles[block * LANES + place];
            /* One that a script has just launched or handed over is steered from the queue instead. */
            if (p->alive && !p->unsteered) steering_tick(batch->world, p);
        }
    }
}

void kernel_tick_all(struct world *world) {
    if (world->state.clock.dt <= INSTANT || world->state.projectiles.traced_count == 0) return;
    struct open_air air = open_air_measure(world);
    struct batch batch = {world, .air = &air, .time = world->state.clock.step_start,
                          .dt = world->state.clock.dt};
    for (size_t i = 0; i < world->state.projectiles.pages.count; i++) {
        batch.page = world->state.projectiles.pages.items[i];
        uint64_t any = 0;
        for (size_t word = 0; word < PAGE_WORDS; word++)
            any |= batch.page->traced[word];
        if (any) tick_page(&batch);
    }
}
