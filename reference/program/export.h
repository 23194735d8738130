/* A program as a driver or a person gets it. The texts last as long as the program. */
#pragma once

#include "reference/program/interpret.h"

/* It differs between programs, since a driver may confuse kernels of one name. */
const char *program_kernel_name(struct program *program);
/* With that name, and the extensions that it needs enabled. */
const char *program_for_driver(struct program *program);
/* A test file in piglit's format. Each line of `remarks` becomes a comment. */
const char *program_test_file(struct program *program, const char *remarks);
/* Its notable constructs and builtins, like "barrier-loop", which finds of one defect tend to share. */
const char *program_features(struct program *program);
