/* Litmus tests: a few threads that load and store two locations, both 0 at first, and what they can see. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LITMUS_THREADS = 4,
    LITMUS_ACCESSES = 2, /* of a thread */
    LITMUS_LOCATIONS = 2,
    LITMUS_LOADS = 4,      /* of all threads together */
    LITMUS_VALUES = 3,     /* stores write 1 or 2 */
    LITMUS_OUTCOMES = 729, /* LITMUS_VALUES to the power of LITMUS_LOADS + LITMUS_LOCATIONS */
};

struct access {
    enum { ACCESS_NONE, ACCESS_LOAD, ACCESS_STORE } kind;
    unsigned location;
    unsigned number; /* the value to store, or the register to load into */
};

struct litmus {
    struct access threads[LITMUS_THREADS][LITMUS_ACCESSES];
};

struct outcome {
    uint32_t registers[LITMUS_LOADS]; /* 0 where no load fills one */
    uint32_t memory[LITMUS_LOCATIONS];
};

unsigned litmus_thread_count(const struct litmus *litmus);

/* Whether each register and location holds a value that can be there at all, in the weakest of orders. */
bool outcome_is_plausible(const struct litmus *litmus, const struct outcome *outcome);

/* Numbers the plausible outcomes, below LITMUS_OUTCOMES. */
unsigned outcome_number(const struct outcome *outcome);
struct outcome numbered_outcome(unsigned number);

/* Marks the outcome of every interleaving of the threads: those that sequential consistency allows. */
void litmus_interleave(const struct litmus *litmus, bool reached[LITMUS_OUTCOMES]);
