#include "sim/motion/kernel_interpreter.h"

void kernel_run_avx2(const struct kernel_program *program, kernel_register *registers, size_t count) {
    interpret(program, registers, count);
}
