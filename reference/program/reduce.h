/* Makes a failing program small. Every step is a valid program, so the failure stays the driver's. */
#pragma once

#include "reference/program/tree.h"

enum judgement { FAILS_TOO, DOES_NOT_FAIL, STOP_REDUCING };
typedef enum judgement program_judge(void *context, struct program *candidate);

/* Takes `program` over, and returns the last candidate that failed too. */
struct program *program_reduce(struct program *program, program_judge *judge, void *context);
