/*
 * Could these atomic operations on one cell have run one after another?
 *
 * Each operation is an edge from the value it found to the value it left. A serial order is a walk from the
 * initial to the final value that takes every edge once. By Euler's theorem there is one exactly if all edges
 * are connected to the initial value, and every value is entered as often as it is left. So no search is
 * needed.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct transition {
    uint64_t found, left;
};

struct history {
    uint64_t initial, final;
    const struct transition *transitions;
    size_t count;
};

struct serial_flaws {
    /* The first transition that nothing connects to the initial value; `count` if there is none. */
    size_t stranded;
    /* A value that was taken from the cell more often than it was put there, if `overdrawn`. */
    bool overdrawn;
    uint64_t value;
    size_t put, taken; /* the start counts as one putting, and the end as one taking */
};

/* Bytes of scratch memory, aligned as malloc() aligns, for a history of up to `count` transitions. */
size_t serial_scratch_size(size_t count);

/* Whether a serial order exists. Takes time in proportion to the number of transitions. */
bool serial_order_exists(const struct history *history, void *scratch, struct serial_flaws *flaws);
