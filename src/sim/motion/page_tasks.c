#include "sim/motion/page_tasks.h"

enum {
    FEWEST_PAGES_PER_TASK = 8 /* Steering fewer takes less time than waking a thread. */
};

struct job {
    void (*run)(void *data, struct page_range range);
    void *data;
    size_t page_count, task_count;
};

size_t page_tasks_count(const struct world *world, size_t page_count) {
    size_t count = world->env.catalog->tasks.run ? page_count / FEWEST_PAGES_PER_TASK : 1;
    return count < 1 ? 1 : count < MOST_PAGE_TASKS ? count : MOST_PAGE_TASKS;
}

static void run_task(void *data, size_t task) {
    const struct job *job = data;
    job->run(job->data, (struct page_range){task, job->page_count * task / job->task_count,
                                            job->page_count * (task + 1) / job->task_count});
}

void page_tasks_run(const struct world *world, size_t page_count,
                    void (*run)(void *data, struct page_range range), void *data) {
    const salvo_task_system *tasks = &world->env.catalog->tasks;
    struct job job = {run, data, page_count, page_tasks_count(world, page_count)};
    if (job.task_count > 1)
        tasks->run(tasks->context, run_task, &job, job.task_count);
    else
        run_task(&job, 0);
}
