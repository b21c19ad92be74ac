#include "sim/store/frame.h"

void frame_free(const salvo_allocator *allocator, struct frame *frame) {
    pool_free(allocator, &frame->events, sizeof(struct next_event));
    array_free(allocator, &frame->sorted);
    event_queue_free(allocator, &frame->added);
    event_queue_free(allocator, &frame->instant);
    array_free(allocator, &frame->awaiting_input);
    array_free(allocator, &frame->reschedulings);
    array_free(allocator, &frame->actions);
    array_free(allocator, &frame->damages);
    array_free(allocator, &frame->crossings);
    array_free(allocator, &frame->sensed);
    array_free(allocator, &frame->behind);
    array_free(allocator, &frame->chain_lengths);
    array_free(allocator, &frame->chain_launches);
}
