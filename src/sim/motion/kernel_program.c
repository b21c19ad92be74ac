#include "sim/motion/kernel_program.h"

#include "sim/motion/kernel_interpreter.h"

void kernel_fill(kernel_register target, double value, size_t count) {
    for (size_t lane = 0; lane < count; lane += KERNEL_WIDTH)
        for (size_t i = 0; i < KERNEL_WIDTH; i++)
            target[lane + i] = value;
}

void kernel_load_constants(const struct kernel_program *program, kernel_register *registers, size_t count) {
    for (size_t i = 0; i < program->constant_count; i++)
        kernel_fill(registers[KERNEL_FIRST_FIELD + program->field_count + i], program->constants[i], count);
}

void kernel_run_portable(const struct kernel_program *program, kernel_register *registers, size_t count) {
    interpret(program, registers, count);
}

void kernel_run(const struct kernel_program *program, kernel_register *registers, size_t count, bool avx2) {
#ifdef SALVO_HAVE_AVX2
    (avx2 ? kernel_run_avx2 : kernel_run_portable)(program, registers, count);
#else
    (void)avx2;
    kernel_run_portable(program, registers, count);
#endif
}
