/* Chooses batches, runs their kernels, and does for each lane what vectors cannot. */
#include "sim/motion/kernel_batch.h"

#include "base/compiler.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/open_air_turn.h"
#include "sim/motion/page_tasks.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define FOR_EACH_BIT(name, mask)                                                                             \
    for (uint64_t left_##name = (mask), name; left_##name && ((name) = lowest_bit(left_##name), true);       \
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

/* Room for each of `task_count` batches, or NULL. The scratch's count is the most registers yet needed. */
static kernel_register *reserve_registers(struct world *world, size_t register_count, size_t task_count) {
    enum {
        ALIGNMENT = 64
    };
    size_t old_capacity = world->cache.kernel_scratch.capacity;
    if (!array_reserve(world->env.allocator, &world->cache.kernel_scratch,
                       task_count * register_count * KERNEL_BLOCK + ALIGNMENT / sizeof(double)))
        return NULL;
    if (register_count > world->cache.kernel_scratch.count)
        world->cache.kernel_scratch.count = register_count;
    double *scratch = world->cache.kernel_scratch.items;
    for (size_t i = old_capacity; i < world->cache.kernel_scratch.capacity; i++)
        scratch[i] = 1;
    return (kernel_register *)(scratch + -(uintptr_t)scratch % ALIGNMENT / sizeof(double));
}

/* Starts an empty batch for a kernel of `first`. False if that is NULL, or there is no memory for it. */
static bool open_batch(struct batch *batch, const struct projectile *first, const struct kernel *kernel) {
    struct world *world = batch->world;
    if (kernel != batch->kernel) batch->loaded_lanes = batch->steady_lanes = 0;
    batch->kernel = kernel;
    batch->life_time = prefab_of(world, first)->max_life_time;
    batch->count = batch->members = batch->with_cold = batch->unusual = 0;
    batch->may_hand_over = batch->failed = batch->steered = batch->turned = 0;
    if (!kernel) return false;

    uint32_t column_count = kernel->program.write_count > 0 ? kernel->column_count : 0;
    if (batch->register_room)
        return kernel->program.register_count <= batch->register_room &&
               column_count <= batch->page->column_count;
    batch->registers = reserve_registers(world, kernel->program.register_count, 1);
    return batch->registers && page_need_columns(world->env.allocator, batch->page, column_count);
}

/* ---- Gathering ---- */

static void gather_unusual(const struct batch *batch, size_t lane) {
    const struct world *world = batch->world;
    const struct projectile *p = projectile_in(batch, lane);
    set_vector(batch->registers + KERNEL_POSITION, lane, flight_position(world, p, batch->time));
    double scale = time_scale_of(world, p);
    set_vector(batch->registers + KERNEL_VELOCITY, lane,
               vec_scale(flight_velocity(world, p, batch->time), 1 / scale));
    batch->registers[KERNEL_AGE][lane] = greater(0, age_at(world, p, world->state.clock.shown));
    batch->registers[KERNEL_DT][lane] = batch->dt * scale;
    if (reads(batch, KERNEL_FORWARD))
        set_vector(batch->registers + KERNEL_FORWARD, lane, flight_forward(world, p, batch->time));
}

static void gather_aims(const struct batch *batch) {
    for (int axis = 0; axis < 3; axis++)
        kernel_fill(batch->registers[KERNEL_AIM_POINT + axis], NAN, batch->count);
    FOR_EACH_BIT(lane, (batch->with_cold | batch->unusual) & batch->members) {
        struct arc aim;
        if (aim_path(batch->world, projectile_in(batch, lane), batch->time, 0, &aim))
            set_vector(batch->registers + KERNEL_AIM_POINT, lane, aim.position);
    }
}

static bool is_written(const struct kernel_program *program, size_t field) {
    for (size_t i = 0; i < program->write_count; i++)
        if (program->writes[i].field == field) return true;
    return false;
}

/* Returns whether every field that the kernel only reads has its configured value in every lane. */
static bool gather_fields(const struct batch *batch, bool is_filled) {
    bool is_steady = true;
    for (size_t i = 0; i < batch->kernel->program.field_count; i++) {
        struct kernel_field field = batch->kernel->fields[i];
        double *target = batch->registers[KERNEL_FIRST_FIELD + i];
        if (!is_filled || is_written(&batch->kernel->program, i))
            kernel_fill(target, field.configured, batch->count);
        if (field.column >= batch->page->column_count) continue;
        const double *column = batch->page->columns[field.column];
        bool has_own = false;
        FOR_EACH_BIT(lane, batch->members) {
            if (isnan(column[slot_of(batch, lane)])) continue;
            target[lane] = column[slot_of(batch, lane)];
            has_own = true;
        }
        is_steady &= !has_own || is_written(&batch->kernel->program, i);
    }
    return is_steady;
}

/* Gives the part of the program that has to be run. */
static struct kernel_program gather_rest(struct batch *batch) {
    struct kernel_program program = batch->kernel->program;
    if (reads(batch, KERNEL_AIM_POINT)) gather_aims(batch);
    bool is_filled = batch->count <= batch->steady_lanes;
    if (!is_filled) kernel_fill(batch->registers[KERNEL_DT], batch->dt, batch->count);
    FOR_EACH_BIT(lane, batch->unusual & batch->members) {
        gather_unusual(batch, lane);
    }
    if (batch->count > batch->loaded_lanes) {
        kernel_load_constants(&program, batch->registers, batch->count);
        batch->loaded_lanes = batch->count;
    }
    bool is_steady = gather_fields(batch, is_filled) && !(batch->unusual & batch->members);
    if (!is_steady || !is_filled) {
        batch->steady_lanes = is_steady ? batch->count : 0;
        return program;
    }
    program.instructions += program.steady_count;
    program.instruction_count -= program.steady_count;
    return program;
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

static void keep_awake(const struct batch *batch) {
    const struct world *world = batch->world;
    FOR_EACH_BIT(lane, batch->turned & (batch->with_cold | batch->may_hand_over)) {
        const struct projectile *p = projectile_in(batch, lane);
        if (must_stay_awake(world, prefab_of(world, p), p, batch->time + batch->air->span))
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
    uint64_t declined = batch->register_room ? batch->members & batch->unusual : 0;
    batch->members &= ~declined;
    struct kernel_program program = gather_rest(batch);
    kernel_run(&program, batch->registers, batch->count, uses_avx2);
    mover->scatter(batch);
    keep_awake(batch);
    if (batch->register_room) batch->failed |= declined | (batch->steered & ~batch->turned);
    FOR_EACH_BIT(lane, batch->steered & ~batch->turned & ~batch->failed) {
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
    batch.next_page = batch.page;
    if (!open_batch(&batch, p, kernel)) return false;
    batch.blocks[0] = p->slot % PAGE_SLOTS / LANES;
    batch.count = LANES;
    batch.members = batch.unusual = (uint64_t)1 << p->slot % LANES;
    p->quick_contacts = 0;
    run(&batch);
    return !batch.failed;
}

/* A bit for each slot of a block. */
struct page_work {
    uint8_t waiting[PAGE_BLOCKS];
    uint8_t alone[PAGE_BLOCKS]; /* Those that no batch has steered. */
};

static void add_members(struct batch *batch, size_t block, uint32_t members, uint32_t may_hand_over) {
    batch->blocks[batch->count / LANES] = (uint8_t)block;
    batch->members |= (uint64_t)members << batch->count;
    batch->may_hand_over |= (uint64_t)may_hand_over << batch->count;
    batch->count += LANES;
}

/* The end of a record, which has its state, its steering and its flags. */
static inline uint64_t tail_of(const struct projectile *p) {
    _Static_assert(sizeof *p - offsetof(struct projectile, state) <= sizeof(uint64_t),
                   "the tail is one word");
    uint64_t tail;
    memcpy(&tail, (const char *)(p + 1) - sizeof tail, sizeof tail);
    return tail;
}

/* In a crowd, most blocks are eight bare lines that are just like the first. This finds so with no branch. */
static bool is_crowd(const struct batch *batch, size_t block, const struct projectile *first) {
    const struct projectile *projectiles = &batch->page->projectiles[block * LANES];
    uint64_t tail = tail_of(first), differences = 0;
    uint32_t prefab = first->prefab, strays = 0;
    double latest = batch->time;
#pragma GCC unroll 8
    for (size_t place = 0; place < LANES; place++) {
        const struct projectile *p = &projectiles[place];
        differences |= tail_of(p) ^ tail;
        strays |= (p->prefab ^ prefab) | p->cold | p->next_event;
        latest = greater(latest, batch->page->blocks[block].start[place]);
    }
    return !(differences | strays) && latest == batch->time && record_is_bare(first) && !first->unsteered &&
           first->quick_contacts == 0;
}

/* Adds those of a block that wait and are steered as `first` is. */
static void add_block(struct batch *batch, struct page_work *work, size_t block,
                      const struct projectile *first) {
    const struct prefab *prefab = prefab_of(batch->world, first);
    if (work->waiting[block] == UINT8_MAX && is_crowd(batch, block, first)) {
        work->waiting[block] = 0;
        add_members(batch, block, UINT8_MAX, may_hand_over(prefab, first) ? UINT8_MAX : 0);
        return;
    }
    struct projectile *projectiles = &batch->page->projectiles[block * LANES];
    const double *starts = batch->page->blocks[block].start;
    uint32_t number = first->prefab, steering = first->steering;
    uint32_t alike = 0, members = 0, with_cold = 0, unusual = 0, handing_over = 0;
    FOR_EACH_BIT(place, work->waiting[block]) {
        struct projectile *p = &projectiles[place];
        if (p->prefab != number || p->steering != steering) continue;
        alike |= 1U << place;
        if (p->unsteered || p->next_event || starts[place] > batch->time) continue;
        if (!record_is_bare(p)) {
            projectiles_cold_ahead(&batch->world->state.projectiles, p);
            bool is_line = record_is_line(batch->world, p);
            if (!is_line && batch->register_room) continue;
            with_cold |= (uint32_t)is_line << place;
            unusual |= (uint32_t)!is_line << place;
        }
        members |= 1U << place;
        handing_over |= (uint32_t)may_hand_over(prefab, p) << place;
        p->quick_contacts = 0;
    }
    work->waiting[block] &= ~alike;
    work->alone[block] |= alike & ~members;
    if (!members) return;
    batch->with_cold |= (uint64_t)with_cold << batch->count;
    batch->unusual |= (uint64_t)unusual << batch->count;
    add_members(batch, block, members, handing_over);
}

static void run_batch_from(struct batch *batch, struct page_work *work, size_t block) {
    unsigned place = lowest_bit(work->waiting[block]);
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

/* Leaves in `rest` those of `chosen` that it has not steered. Returns whether there are any. */
static bool run_batches(struct batch *batch, size_t page, const uint64_t *chosen, uint64_t *rest) {
    struct page_work work = {0};
    batch->page = batch->world->state.projectiles.pages.items[page];
    batch->next_page = page_after(batch->world, page);
    memory_fetch(batch->next_page->traced);
    for (size_t block = 0; block < PAGE_BLOCKS; block++)
        work.waiting[block] = (uint8_t)(chosen[block * LANES / 64] >> block * LANES % 64);
    for (size_t block = 0; block < PAGE_BLOCKS; block++)
        while (work.waiting[block])
            run_batch_from(batch, &work, block);
    uint64_t any = 0;
    memset(rest, 0, PAGE_WORDS * sizeof *rest);
    for (size_t block = 0; block < PAGE_BLOCKS; block++)
        any |= rest[block * LANES / 64] |= (uint64_t)work.alone[block] << block * LANES % 64;
    return any != 0;
}

static bool has_any(const uint64_t *words) {
    uint64_t any = 0;
    for (size_t word = 0; word < PAGE_WORDS; word++)
        any |= words[word];
    return any != 0;
}

struct kernel_pass {
    struct batch batch; /* What each task starts from. */
    bool has_left_over[MOST_PAGE_TASKS];
};

static void steer_lines(void *data, struct page_range range) {
    struct kernel_pass *pass = data;
    struct batch batch = pass->batch;
    batch.registers += range.task * batch.register_room;
    for (size_t index = range.first; index < range.end; index++) {
        struct page *page = batch.world->state.projectiles.pages.items[index];
        if (has_any(page->traced) && run_batches(&batch, index, page->traced, page->left_over))
            pass->has_left_over[range.task] = true;
    }
}

/* Scripts can change anything, so they run only once every batch is done. */
static void steer_left_over(struct batch *batch) {
    const struct projectile_store *store = &batch->world->state.projectiles;
    size_t page_count = store->pages.count;
    for (size_t index = 0; index < page_count; index++) {
        uint64_t *left_over = store->pages.items[index]->left_over;
        if (has_any(left_over)) run_batches(batch, index, left_over, left_over);
    }
    for (size_t word = 0; word < page_count * PAGE_WORDS; word++) {
        uint64_t *left_over = &store->pages.items[word / PAGE_WORDS]->left_over[word % PAGE_WORDS];
        FOR_EACH_BIT(bit, *left_over) {
            struct projectile *p = projectiles_at(store, (uint32_t)(word * 64 + bit));
            /* One that a script has just launched or handed over is steered from the queue instead. */
            if (p->alive && !p->unsteered) steering_tick(batch->world, p);
        }
        *left_over = 0;
    }
}

void kernel_tick_all(struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    if (world->state.clock.dt <= INSTANT || store->traced_count == 0) return;
    struct open_air air = open_air_measure(world);
    struct batch batch = {world, .air = &air, .time = world->state.clock.step_start,
                          .dt = world->state.clock.dt};
    /* A task cannot allocate, so it leaves a larger kernel than any before for the caller, just this once. */
    struct kernel_pass pass = {batch, {0}};
    size_t task_count = page_tasks_count(world, store->pages.count), room = world->cache.kernel_scratch.count;
    pass.batch.registers = room > 0 ? reserve_registers(world, room, task_count) : NULL;
    pass.batch.register_room = room;
    bool has_left_over = !pass.batch.registers;
    for (size_t index = 0; has_left_over && index < store->pages.count; index++)
        memcpy(store->pages.items[index]->left_over, store->pages.items[index]->traced,
               sizeof(uint64_t[PAGE_WORDS]));
    if (pass.batch.registers) page_tasks_run(world, store->pages.count, steer_lines, &pass);
    for (size_t task = 0; task < task_count; task++)
        has_left_over |= pass.has_left_over[task];
    if (has_left_over) steer_left_over(&batch);
}
