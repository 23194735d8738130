/* Makes a draft valid by changing only what the interpreter refuses, so that the rest needs no guards. */
#pragma once

#include "reference/program/tree.h"

/* Takes the program over. NULL if it cannot be mended. With `add_barriers`, they are the cure for races. */
struct program *program_repair(struct program *program, bool add_barriers);
