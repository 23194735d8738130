/* Random values for tests that move or compare data, where every device must keep every bit. */
#pragma once

#include "reference/random.h"
#include "reference/scalar.h"

/*
 * An integer of any size, now and then at an end of its range; or a normal float, since a device may flush
 * subnormals, alter NaNs and give either zero as the lesser.
 */
uint64_t ordinary_value(enum scalar type, struct random *random);
void ordinary_fill(enum scalar type, struct random *random, void *array, size_t count);
