/*
 * Inside the benchmark engine: cheap proof that a launch wrote its outputs. A few windows of each are
 * poisoned before the launch, and must afterwards hold what a fully checked launch left there.
 */
#pragma once

#include "harness/test/bench.h"

struct spot_check;

struct spot_check *spot_check_create(struct test *t);
/*
 * Keeps windows of the outputs, which were poisoned before the latest launch and are yet to be checked.
 * Returns a hash of all their bytes and of the amount of work.
 */
uint64_t spot_check_keep(struct test *t, struct spot_check *spot_check, const struct work *work);
/* Poisons the last window that was written, where work cut short shows, and others by chance. */
void spot_check_poison(struct test *t, struct spot_check *spot_check);
/* Fails the test if one is still poisoned. False if one differs otherwise, as a float sum may by right. */
bool spot_check_restored(struct test *t, const struct spot_check *spot_check);
