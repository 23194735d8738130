#include "reference/program/forms.h"

#include "reference/program/generate.h"

/* clang-format off */
const struct family families[] = {
    { "integer",   "integer expressions and builtins",     BUILTINS,                     FLOW,                              18, 5 },
    { "constant",  "constants to fold",                    BUILTINS | FOLDING,           VECTORS | FLOATS,                  18, 3 },
    { "vector",    "vectors and swizzles",                 VECTORS,                      BUILTINS | FLOW | ARRAYS,          14, 4 },
    { "float",     "floats whose results are exact",       FLOATS | BUILTINS,            VECTORS | FLOW | CALLS,            14, 3 },
    { "aggregate", "structs, unions, arrays and pointers", RECORDS | ARRAYS | POINTERS,  VECTORS | FLOW | SHARING,          20, 5 },
    { "call",      "calls",                                CALLS,                        RECORDS | POINTERS | FLOW | VECTORS, 14, 4 },
    { "flow",      "branches, loops and jumps",            FLOW,                         ARRAYS | POINTERS,                 28, 6 },
    { "barrier",   "barriers under control flow",          BARRIERS | FLOW,              SHARING | ARRAYS | CALLS | RECORDS,16, 8 },
    { "local",     "local memory and atomics",             BARRIERS | SHARING,           ATOMICS | FLOW | VECTORS | RECORDS, 16, 4 },
    { "subgroup",  "sub-group operations",                 SUB_GROUPS | BARRIERS,        FLOW | BUILTINS,                   10,  3 },
    { "serial",    "algorithms for one work-item",         ALGORITHMS,                   FLOW | VECTORS | FLOATS,           10, 4 },
    { "parallel",  "algorithms for a work-group",          ALGORITHMS | BARRIERS,        FLOW | VECTORS | FLOATS | ATOMICS, 8,  8 },
    { "large",     "the largest work-groups",              LARGE | BARRIERS,             0,                                 3,  1 },
    { "mixed",     "all features together",                FLOW | CALLS | ARRAYS,
      BUILTINS | VECTORS | RECORDS | POINTERS | BARRIERS | SHARING | ATOMICS | ALGORITHMS,                                  14, 3 },
};
const size_t family_count = LENGTH(families);

const struct form expression_forms[] = {
    { 6, 0, "$E + $E" },
    { 4, 0, "$E - $E" },
    { 4, 0, "$E * $E" },
    { 2, 0, "$E * $K + $E" },
    { 1, 0, "-$E" },
    { 2, 0, "$C ? $E : $E" },
    { 4, 0, "$other" },
    { 8, CALLS | VARYING, "$result" },
    { 2, INTEGER, "$E / $E" },
    { 2, INTEGER, "$E % $E" },
    { 1, INTEGER, "$E / $K" },
    { 1, INTEGER, "$E % $K" },
    { 3, INTEGER, "$E & $E" },
    { 3, INTEGER, "$E | $E" },
    { 4, INTEGER, "$E ^ $E" },
    { 1, INTEGER, "~$E" },
    { 1, INTEGER, "$E << $E" },
    { 1, INTEGER, "$E >> $E" },
    { 2, INTEGER, "$E << $bits" },
    { 2, INTEGER, "$E >> $bits" },
    { 2, INTEGER, "$other << $bits" },
    { 1, INTEGER, "($E >> $bits) & $K" },
    { 1, INTEGER, "($E << $bits) >> $bits" },
    { 1, INTEGER, "($1 << $bits) | ($1 >> $bits)" },
    { 1, INTEGER, "($1 & $2) | (~$1 & $E)" },
    { 1, 0, "$C ? $1 : -$1" },
    { 2, ONE_LANE, "$1 < $2 ? $1 : $2" },
    { 1, ONE_LANE, "$1 > $2 ? $1 - $2 : $2 - $1" },
    { 1, ONE_LANE | INTEGER, "$1 + $2 < $1 ? $K : $1 + $2" },
    { 2, ONE_LANE, "($T)$C" },
    { 3, ONE_LANE | INTEGER, "($T)($any $op $any)" },
    { 1, ONE_LANE | INTEGER, "($T)(($any * $any) >> $few)" },

    { 3, BUILTINS, "min($E, $E)" },
    { 3, BUILTINS, "max($E, $E)" },
    { 2, BUILTINS, "min($E, $K)" },
    { 2, BUILTINS, "max($E, $K)" },
    { 2, BUILTINS, "select($E, $E, $s)" },
    { 2, BUILTINS | INTEGER, "clamp($E, $K, $K)" },
    { 2, BUILTINS | INTEGER, "as_$T(abs($E))" },
    { 2, BUILTINS | INTEGER, "as_$T(abs_diff($E, $E))" },
    { 3, BUILTINS | INTEGER, "add_sat($E, $E)" },
    { 3, BUILTINS | INTEGER, "sub_sat($E, $E)" },
    { 2, BUILTINS | INTEGER, "mad_sat($E, $E, $E)" },
    { 2, BUILTINS | INTEGER, "hadd($E, $E)" },
    { 2, BUILTINS | INTEGER, "rhadd($E, $E)" },
    { 2, BUILTINS | INTEGER, "clz($E)" },
    { 2, BUILTINS | INTEGER | VERSION_12, "popcount($E)" },
    { 2, BUILTINS | INTEGER, "rotate($E, $E)" },
    { 1, BUILTINS | INTEGER, "rotate($E, $bits)" },
    { 2, BUILTINS | INTEGER, "mul_hi($E, $E)" },
    { 1, BUILTINS | INTEGER, "mad_hi($E, $E, $E)" },
    { 2, BUILTINS | INTEGER, "bitselect($E, $E, $E)" },
    { 2, BUILTINS | INTEGER | NOT_BYTES, "$upsample" },
    { 1, BUILTINS | INTEGER | BITS_32, "mul24($E >> ($T)(17), $E >> ($T)(17))" },
    { 1, BUILTINS | INTEGER | BITS_32, "mad24($E >> ($T)(9), $E >> ($T)(24), $E)" },
    { 2, BUILTINS | REAL, "fma($E, $E, $E)" },
    { 2, BUILTINS | REAL, "fmin($E, $E)" },
    { 2, BUILTINS | REAL, "fmax($E, $E)" },
    { 2, BUILTINS | REAL, "fabs($E)" },
    { 5, BUILTINS | REAL, "$[floor|ceil|trunc|rint|round]($E)" },
    { 4, BUILTINS | REAL, "$[copysign|fdim|step]($E, $E)" },

    { 6, LANES, "$parts" },
    { 3, LANES, "$E $op $element" },
    { 3, LANES, "select($E, $E, $E $relation $E)" },
    { 2, LANES | INTEGER, "as_$T($E $relation $E)" },
    { 6, VECTORS, "$swizzle" },
    { 0 },
};

const struct form condition_forms[] = {
    { 4, 0, "$small $[==|!=|<|>|==] $[0|0|1|2]" },
    { 2, 0, "$small" },
    { 1, 0, "$small & 1" },
    { 4, 0, "$scalar $E $relation $E" },
    { 2, 0, "$scalar $E $relation $K" },
    { 2, 0, "$I & $[1|2|4|3]" },
    { 1, 0, "!$C" },
    { 2, NESTS, "$C $[&&|\\|\\|] $C" },
    { 1, VECTORS, "$vector $[any|all]($E $relation $E)" },
    { 3, VARYING, "$id $[<|<|>=|==] $small" },
    { 2, VARYING, "$id $[<|==|>] $few" },
    { 2, VARYING, "$id % $[2|3|4] $[==|!=] 0" },
    { 0 },
};

/* Into an input, which has `count` elements. */
const struct form index_forms[] = {
    { 2, 0, "0" },
    { 2, 0, "$small % count" },
    { 6, VARYING, "gid" },
    { 2, VARYING, "(gid + $small) % count" },
    { 1, VARYING, "count - 1 - gid" },
    { 1, VARYING, "min(gid + $few, count - 1)" },
    { 1, VARYING, "gid $[/ 2|>> 2|& ~1u|& 3|% 3]" },
    { 1, VARYING, "$[(uchar)|(ushort)|(uchar)](gid $[+|-|*] $[3|250|65530]) % count" },
    { 1, 0, "$I % count" },
    { 0 },
};

/* Each gives every work-item another one's place in the group. */
const struct form peer_forms[] = {
    { 3, 0, "size - 1 - lid" },
    { 3, 0, "(lid + 1) % size" },
    { 1, 0, "(lid + size - 1) % size" },
    { 1, 0, "(lid + $few) % size" },
    { 1, 0, "((lid ^ 1) < size ? lid ^ 1 : lid)" },
    { 0 },
};

/* Of loops, and the values of switches. */
const struct form bound_forms[] = {
    { 3, 0, "$few" },
    { 4, 0, "$small" },
    { 1, 0, "$small + $[1|2]" },
    { 1, 0, "$I % $[3|4|5]" },
    { 3, VARYING, "$id $[% 3|% 5|& 3|& 7|% 11]" },
    { 1, VARYING, "min($id, $[6u|9u|12u])" },
    { 0 },
};

const struct form statement_forms[] = {
    { 8, 0, "$T @v = $E; $keep(@v)" },
    { 4, 0, "$place = $E;" },
    { 8, 0, "$place $op= $E;" },
    { 2, 0, "$place = $leaf;" },
    { 1, 0, "$[const|volatile] $T @v = $E; $known(@v)" },
    { 1, 0, "$uniform $T @u = $E; $known(@u)" },
    { 3, KERNEL, "out[gid] += $I;" },
    { 2, KERNEL, "out[gid] = out[gid] * $[3|31|33] + $I;" },
    { 4, VECTORS, "$lanes $[=|=|+=|-=] $E;" },
    { 2, VECTORS | KERNEL, "$vector $flat_input(@in) $T @v = vload$width($[gid|0|count - 1 - gid], @in); $keep(@v)" },
    { 2, VECTORS | KERNEL, "$vector $flat_output(@to) vstore$width($E, gid, @to);" },

    { 4, ARRAYS, "$array" },
    { 2, ARRAYS, "$T @a[$length]; for ($index @i = 0; @i < $length; @i++) { $counter(@i) @a[@i] = $E; } $keep_array(@a)" },
    { 6, RECORDS, "$record" },
    { 6, RECORDS, "$copy" },
    { 5, POINTERS, "$pointer" },
    { 3, POINTERS, "$retarget" },
    { 1, POINTERS, "$T @a[$length] = { $E, $E }; $T *@p = @a; "
                   "for ($index @i = 1; @i < $length; @i++) { $counter(@i) @p[1] $op= *@p $op $E; @p = @p + 1; } $keep_array(@a)" },
    { 14, CALLS, "$call" },

    { 8, FLOW | NESTS, "if ($test) { $body }" },
    { 6, FLOW | NESTS, "if ($test) { $body } else { $body }" },
    { 2, FLOW | NESTS, "if ($test) { $body } else if ($test) { $body } else { $body }" },
    { 7, FLOW | NESTS, "$unroll for ($index @i = 0; @i < $bound; @i++) { $counter(@i) $body }" },
    { 2, FLOW | NESTS, "for (int @i = $bound; @i > 0; @i -= $[1|1|2]) { $int_counter(@i) $body }" },
    { 1, FLOW | NESTS, "for (uint @i = $bound; @i < $[4|7]; @i $[+= 2|+= 3|= 2 * @i + 1]) { $uint_counter(@i) $body }" },
    { 2, FLOW | NESTS, "uint @i = 0; while (@i < $bound) { $uint_counter(@i) @i++; $body }" },
    { 3, FLOW | NESTS, "uint @i = 0; uint @n = $bound; do { $uint_counter(@i) @i++; $body } while (@i < @n);" },
    { 2, FLOW | NESTS, "uint @i = 0; uint @n = $bound; while (1) { $uint_counter(@i) @i++; $body if (@i > @n) break; $body }" },
    { 2, FLOW | NESTS, "for ($index @i = 0; @i < $bound + 1; @i++) { $counter(@i) "
                       "if (@i $[== 0|== 0|& 1|> 0]) { $body } else { $body } $sync }" },
    { 2, FLOW | NESTS, "$T @last = $K; uint @i = 0; uint @n = $bound; "
                       "do { $uint_counter(@i) @last = $leaf; @i++; } while (@i < @n); $keep(@last)" },
    { 3, FLOW | NESTS, "switch ($bound) { case 0: { $body } $break case $[1|2|4]: { $body } $break default: { $body } }" },
    { 2, FLOW | NESTS, "switch ($bound) { case $[0|1]: { $body } $break case $[2|3|4]: { $body } }" },
    { 1, FLOW | NESTS, "switch ($bound) { case 3: case 1: { $body } $break default: { $body } $break case 2: { $body } $break case 0: { $body } }" },
    { 5, FLOW | IN_LOOP, "if ($exit) $[break|continue];" },
    { 2, FLOW | IN_LOOP | NESTS, "if ($exit) { $body $[break|continue]; }" },
    { 2, FLOW, "if ($leave) $return" },
    { 2, FLOW | BARRIERS, "if ($never) $return" },
    { 3, FLOW | BARRIERS | NESTS, "if ($some) { $[if ($never) $return||] $body }" },

    { 16, GROUP_WIDE, "$sync" },
    { 2, GROUP_WIDE, "$sync $sync" },
    { 3, GROUP_WIDE | FLOW, "if ($uniform $C) $sync" },
    { 2, GROUP_WIDE | KERNEL, "out[gid] += $I; $global_sync uint @v = (uint)out[gid - lid + $peer]; $global_sync $uint $keep(@v)" },
    { 5, GROUP_WIDE | SHARING, "$cells cells[lid] = $E; $sync $T @v = cells[$[$peer|$peer|lid|0]]; $keep(@v)" },
    { 4, GROUP_WIDE | SHARING, "$cells $T @v = cells[$[lid|$peer]]; $sync cells[$[lid|$peer]] = $[$E|$K|@v]; $keep(@v)" },
    { 2, GROUP_WIDE | SHARING, "$cells if (lid == $[0|size - 1]) cells[0] = $E; $sync $T @v = cells[0]; $keep(@v)" },
    { 3, GROUP_WIDE | KERNEL, "$local(@t) @t[$[lid|$peer]] = $[$E|$leaf]; $sync $T @v = @t[$[lid|$peer]]; $keep(@v) "
                              "$[|$sync|$sync @t[$peer] = $K;|$sync @t[lid] = $E;]" },

    { 6, ATOMICS | KERNEL, "$word $counters(@c) atomic_$[add|sub|min|max|and|or|xor](&@c[$I % 4], $E);" },
    { 2, ATOMICS | KERNEL, "$word $counters(@c) atomic_$[inc|dec](@c + $[0|lid % 4]);" },
    { 4, ATOMICS | KERNEL, "$word $output(@c) $T @old = atomic_$[add|xchg|min|xor](&@c[gid], $E); $keep(@old)" },
    { 1, ATOMICS | KERNEL, "$word $output(@c) $T @old = atomic_cmpxchg(&@c[gid], $[@c[gid]|$E], $E); $keep(@old)" },
    { 6, ATOMICS | KERNEL | GROUP_WIDE, "$word $local(@c) @c[lid] = $K; $sync "
         "if ($C) atomic_$[add|sub|min|max|and|or|xor](&@c[$[0|$I % size]], $E); $sync $T @v = @c[$[0|lid]]; $keep(@v)" },

    /* What these give does not depend on how the group is divided. */
    { 8, SUB_GROUPS | CONVERGENT, "$unsigned $T @x = $E; $T @in = sub_group_scan_inclusive_add(@x); "
         "$T @ex = sub_group_scan_exclusive_add(@x); $T @v = @in - @ex; $keep(@v)" },
    { 8, SUB_GROUPS | CONVERGENT | KERNEL, "$uint $counters(@c) uint @part = sub_group_reduce_$fold($E); "
         "if (get_sub_group_local_id() == $[0|get_sub_group_size() - 1]) atomic_$fold(@c, @part);" },
    { 6, SUB_GROUPS | CONVERGENT | KERNEL, "$uint $counters(@c) uint @part = sub_group_scan_inclusive_$fold($E); "
         "if (get_sub_group_local_id() + 1 == get_sub_group_size()) atomic_$fold(@c, @part);" },
    { 8, SUB_GROUPS | CONVERGENT | KERNEL, "$unsigned $local(@t) $T @x = $E; @t[lid] = @x; $sync "
         "uint @lane = $[0|get_sub_group_size() - 1|get_sub_group_size() / 2]; uint @from = sub_group_broadcast(lid, @lane); "
         "$T @got = sub_group_broadcast(@x, @lane); $T @v = @x + (@got ^ @t[@from]); $keep(@v)" },
    { 5, SUB_GROUPS | CONVERGENT | KERNEL, "int @mine = $C != 0; int @any = sub_group_any(@mine); int @all = sub_group_all(@mine); "
         "uint @most = sub_group_reduce_max((uint)@mine); uint @least = sub_group_reduce_min((uint)@mine); "
         "out[gid] += @mine + 2 * ((@any != 0) ^ @most) + 4 * ((@all != 0) ^ @least);" },
    { 4, SUB_GROUPS | CONVERGENT | KERNEL, "$uint $local(@t) uint @part = sub_group_reduce_add($E); "
         "if (get_sub_group_local_id() == 0) @t[get_sub_group_id()] = @part; $sync uint @v = 0; "
         "for (uint @i = 0; @i < get_num_sub_groups(); @i++) @v += @t[@i]; $keep(@v)" },

    { 40, LARGE | CONVERGENT, "$word $T @a[$big] = { $leaf, $leaf }; "
         "for (uint @i = 0; @i < 4; @i++) @a[(gid + @i * 67) % $big] ^= $leaf; $sync "
         "$T @v = @a[(gid + $small * 67) % $big] ^ @a[$small]; $keep(@v)" },

    /* A compiler folds each builtin with code of its own, which only large operands take to its limits. */
    { 4, FOLDING | KERNEL, "$integer $T @v = add_sat($R, $R) ^ sub_sat($R, $R) ^ hadd($R, $R) ^ rhadd($R, $R) ^ mul_hi($R, $R); "
         "@v ^= mad_sat($R, $K, $R) ^ rotate($R, $K) ^ min($R, $R) ^ max($R, $R) ^ clz($K) ^ as_$T(abs_diff($R, $R)); $emit(@v)" },
    { 0 },
};
/* clang-format on */
