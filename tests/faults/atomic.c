#include "tests/faults/fault.h"

FAULT(atomic_lost_update, .what = "One addition in 131072 to a contended cell is lost.",
      .report = OCLGRIND("c7af3df3c105"), .caught_by = "atomic/add/i32/cross_group",
      .find = "old = atomic_add(uniform_cell, value)",
      .replace = "old = atomic_add(uniform_cell, item == 9001 && round == 5 ? 0 : value)")

FAULT(atomic_merged_ticket,
      .what = "Merged increments leave the right total, but give one lane its neighbour's old value.",
      .caught_by = "atomic/inc/u32/local", .find = "old = atomic_inc(uniform_cell)",
      .replace = "old = atomic_inc(uniform_cell) - (place == 31)")

FAULT(atomic_unsigned_maximum, .what = "The maximum of ints is taken as unsigned.",
      .report = OCLGRIND("deedfca4eba4"), .caught_by = "atomic/max/i32/global",
      OVERRIDE(int, atomic_max, (volatile global int *p, int a), (p, a),
               "return atomic_max((volatile global uint *)p, (uint)a);"))

FAULT(atomic_float_converted, .what = "An exchange of floats converts the value to an int and back.",
      .report = BEIGNET("dec13b1e7f2c"), .caught_by = "atomic/xchg/f32/local",
      OVERRIDE(float, atomic_xchg, (volatile local float *p, float a), (p, a),
               "return atomic_xchg(p, trunc(a));"))

FAULT(atomic_half_comparison, .what = "A 64-bit compare-exchange compares only the low halves.",
      .caught_by = "atomic/cmpxchg/i64/local", .find = "atom_cmpxchg(cell, compared, value)",
      .replace = "atom_cmpxchg(cell, (int)*cell == (int)compared ? *cell : compared, value)")

FAULT(atomic_strong_refusal,
      .what = "A strong compare-exchange now and then refuses, as only a weak one may.",
      .caught_by = "atomic/compare_exchange_strong/i32/global", .find = "exchanged = atomic_",
      .replace = "exchanged = (n % 97 == 0 && *(volatile global int *)cell == compared) ? false : atomic_")

FAULT(atomic_stale_load, .what = "After an acquire, a load is now and then served from a stale cache.",
      .caught_by = "atomic/litmus/message_passing/acq_rel/global",
      .find = "loaded.s1 = atomic_load_explicit(x,",
      .replace = "loaded.s1 = n % 1021 == 0 ? 0 : atomic_load_explicit(x,")

FAULT(atomic_unpublished_store, .what = "A release does not publish one of the plain stores before it.",
      .caught_by = "atomic/lock/acq_rel/global", .find = "ticket = ++*counter",
      .replace = "ticket = *counter == 100 && round == 4 ? *counter + 1 : ++*counter")

FAULT(atomic_short_benchmark, .what = "One work-item leaves out the last of its timed additions.",
      .caught_by = "atomic/add/u32/global/contended", .benchmark = true, .arguments = "--level smoke",
      .find = "round < rounds; round += 4",
      .replace = "round + (get_global_id(0) == 5) * 4 < rounds; round += 4")
