/* Which components a selector such as ".wzyx", ".S0aF" or ".odd.hi" picks from a vector. */
#pragma once

enum { SWIZZLE_MOST = 16, SWIZZLE_UNDEFINED = -1 };

/*
 * Returns how many it picks, or 0 if the selector is not valid for that width. The half of a 3-component
 * vector may reach its missing fourth component, which is SWIZZLE_UNDEFINED.
 */
unsigned swizzle_components(const char *selector, unsigned width, int components[SWIZZLE_MOST]);
