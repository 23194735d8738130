/*
 * The shapes of real kernels, which a uniform choice seldom makes. Their types, operators and bounds vary,
 * and $extra may put random statements in their loops. Only the kernel has them.
 */
#include "reference/program/forms.h"

/* clang-format off */
const struct form algorithm_forms[] = {
    /* A dot product, or a sum over a strided range. */
    { 3, 0, "$input(@a) $input(@b) $T @sum = $K; "
            "$unroll for ($index @i = $[0|gid % 4|lid]; @i < min(count, 12u); @i += $[1|2|size]) { $varies $counter(@i) "
            "@sum = @sum $op @a[@i] * @b[(@i + gid) % count]; $extra } $emit(@sum)" },
    /* A stencil, clamped at the edges or guarded there. */
    { 2, 0, "$input(@a) $T @sum = $K; for (int @d = -$[1|2]; @d <= $[1|2]; @d++) { "
            "int @at = clamp((int)gid + @d, 0, (int)count - 1); @sum += @a[@at] * $K; } $emit(@sum)" },
    { 2, 0, "$input(@a) $T @sum = @a[gid]; for (int @y = -1; @y <= 1; @y++) { for (int @x = -1; @x <= 1; @x++) { "
            "int @at = (int)gid + @y * $[2|4|(int)size] + @x; if (@at < 0 || @at >= (int)count) continue; "
            "@sum = $pairwise(@sum, @a[@at]); } } $emit(@sum)" },
    /* A sorting network, and an insertion sort. */
    { 2, 0, "$T @a = $E; $T @b = $E; $T @c = $leaf; $T @d = $leaf; $T @t = min(@a, @b); @b = max(@a, @b); @a = @t; "
            "@t = min(@c, @d); @d = max(@c, @d); @c = @t; @t = min(@a, @c); @c = max(@a, @c); @a = @t; "
            "@t = min(@b, @d); @d = max(@b, @d); @b = @t; $T @mid = min(@b, @c) - @a; $emit(@mid) $keep(@d)" },
    { 3, 0, "$scalar $input(@in) $T @a[$length]; for (int @i = 0; @i < $length; @i++) { $T @x = @in[(gid + @i * 3) % count]; "
            "int @j = @i; while (@j > 0 && @a[@j - 1] $[>|<] @x) { @a[@j] = @a[@j - 1]; @j--; } @a[@j] = @x; } $keep_array(@a)" },
    /* Hashes, a checksum and generators of random numbers. */
    { 2, 0, "$unsigned $input(@in) $T @h = $K; for ($index @i = 0; @i < $bound + 1; @i++) { $counter(@i) "
            "$T @k = @in[(gid + @i) % count] * $K; @k = rotate(@k, $bits); @h ^= @k * $K; "
            "@h = rotate(@h, $bits) * 5 + $K; $extra } @h ^= @h >> $bits; @h *= $K; @h ^= @h >> $bits; $emit(@h)" },
    { 2, 0, "$unsigned $T @a = $E; $T @b = $E; $T @c = $K; $unroll for (int @i = 0; @i < $[4|8|10]; @i++) { "
            "@a += @b; @c = rotate(@c ^ @a, $bits); $T @t = $[bitselect(@a, @b, @c)|(@a & @b) \\| (~@a & @c)|mul_hi(@a, $K)]; "
            "@a = @b; @b = @c; @c = @t + $K; } $emit(@c) $keep(@a)" },
    { 2, 0, "$unsigned $T @crc = $E; for (int @i = 0; @i < $[8|$bound + 1]; @i++) "
            "@crc = $[@crc & 1 ? (@crc >> 1) ^ $K : @crc >> 1|(@crc >> 1) ^ ($K & -(@crc & 1))]; $emit(@crc)" },
    /* Searches. */
    { 3, 0, "$scalar $input(@a) $T @key = $E; uint @low = 0; uint @high = count; while (@low < @high) { "
            "uint @mid = (@low + @high) / 2; $[if (@a[@mid] == @key) break;|] "
            "if (@a[@mid] < @key) @low = @mid + 1; else @high = @mid; } $uint $emit(@low)" },
    { 3, 0, "$scalar $input(@a) $T @best = @a[$[0|gid]]; int @where = -1; for (int @i = 0; @i < $[$bound + 2|9]; @i++) { "
            "$T @x = @a[(@i $[|+ gid]) % count]; if (@x $relation @best) { @best = @x; @where = @i; $[break;|continue;||] } } "
            "$emit(@best) $int $emit(@where)" },
    /* Loops whose lengths come from their data. */
    { 2, 0, "$uint uint @a = $E % 1000 + 1; uint @b = gid % 50; while (@b != 0) { uint @t = @a % @b; @a = @b; @b = @t; } $emit(@a)" },
    { 2, 0, "$uint uint @x = gid + $small + 1; uint @steps = 0; for (; @x != 1 && @steps < 20; @steps++) { $varies "
            "if (@x & 1) { @x = 3 * @x + 1; $extra } else { @x /= 2; } } $emit(@steps) $keep(@x)" },
    { 2, 0, "$unsigned $T @base = $E; $T @r = 1; for (uint @e = $I & 63; @e; @e >>= 1) { if (@e & 1) @r *= @base; @base *= @base; } $emit(@r)" },
    /* A sparse row, a private histogram, and a carry chain. */
    { 2, 0, "$uint $input(@rows) $pick $input(@x) $T @sum = $K; uint @first = @rows[gid] % count; "
            "for (uint @j = @first; @j < min(count, @first + @rows[(gid + 1) % count] % 6); @j++) "
            "@sum = @sum $op @x[@rows[@j] % count]; $emit(@sum)" },
    { 2, 0, "$uint $input(@in) $scalar $T @bins[$length] = { 0 }; for (uint @i = 0; @i < $bound + 3; @i++) "
            "@bins[@in[(gid + @i) % count] % $length] += $[1|$leaf]; $keep_array(@bins)" },
    { 2, 0, "$unsigned $input(@in) $T @a[$length] = { $E, $E }; $T @carry = 0; for (int @i = 0; @i < $length; @i++) { "
            "$T @x = @in[(gid + @i) % count]; $T @sum = @a[@i] + @x + @carry; @carry = @sum < @x || (@carry && @sum == @x); "
            "@a[@i] = @sum; } $keep_array(@a) $emit(@carry)" },
    /* A recurrence over a window, and a table of dynamic programming. */
    { 2, 0, "$input(@in) $T @a = $K; $T @b = $leaf; $T @c = $K; for ($index @i = 0; @i < $bound + 2; @i++) { $counter(@i) "
            "$T @next = @in[(gid + @i) % count] $op @a $op @c; @a = @b; @b = @c; @c = @next; $extra } $emit(@b) $keep(@a)" },
    { 2, 0, "$scalar $input(@in) $T @row[$length] = { $K }; for (int @i = 0; @i < $bound + 1; @i++) { $T @corner = @row[0]; "
            "for (int @j = 1; @j < $length; @j++) { $T @above = @row[@j]; "
            "@row[@j] = $pairwise($pairwise(@above, @row[@j - 1]), ($T)(@corner $op @in[(gid + @i + @j) % count])); @corner = @above; } } "
            "$keep_array(@row)" },

    /* Reductions: by halves, interleaved, and by one work-item. */
    { 8, GROUP_WIDE, "$local(@t) @t[lid] = $E; $sync for ($index @s = $half; @s > 0; @s $[>>= 1|/= 2]) { $counter(@s) "
            "if (lid < @s && lid + @s < size) @t[lid] = $[@t[lid] $op @t[lid + @s]|$pairwise(@t[lid], @t[lid + @s])]; $extra $sync } "
            "$T @r = @t[0]; $[$emit(@r)|if (lid == 0) { $emit(@r) }]" },
    { 5, GROUP_WIDE, "$local(@t) @t[lid] = $E; for (uint @s = 1; @s < size; @s *= 2) { $uint_counter(@s) $sync "
            "if (lid % (2 * @s) == 0 && lid + @s < size) @t[lid] $op= @t[lid + @s]; $extra } $sync $T @r = @t[0]; $emit(@r)" },
    { 4, GROUP_WIDE, "$local(@t) @t[lid] = $E; $sync if (lid == 0) { $T @sum = $K; "
            "for (uint @i = 0; @i < size; @i++) @sum = $pairwise(@sum, @t[@i]); @t[0] = @sum; } $sync $T @r = @t[0]; $emit(@r)" },
    /* Scans: in place, between two arrays, and up and down a tree. */
    { 7, GROUP_WIDE, "$local(@t) $T @x = $E; @t[lid] = @x; $sync for (uint @d = 1; @d < size; @d <<= 1) { $uint_counter(@d) "
            "$T @y = lid >= @d ? @t[lid - @d] : $K; $sync @x $op= @y; @t[lid] = @x; $extra $sync } $emit(@x)" },
    { 5, GROUP_WIDE, "$local(@a) $local(@b) local $T *@from = @a; local $T *@to = @b; @from[lid] = $E; "
            "for (uint @d = 1; @d < size; @d *= 2) { $sync if (lid >= @d) @to[lid] = @from[lid] $op @from[lid - @d]; "
            "else @to[lid] = @from[lid]; local $T *@swap = @from; @from = @to; @to = @swap; } $T @r = @from[lid]; $emit(@r)" },
    { 5, GROUP_WIDE, "$local(@t) @t[lid] = $E; uint @d = 1; for (; @d < size; @d *= 2) { $sync uint @i = (lid + 1) * 2 * @d - 1; "
            "if (@i < size) @t[@i] $op= @t[@i - @d]; } while (@d > 1) { @d /= 2; $sync uint @i = (lid + 1) * 2 * @d - 1; "
            "if (@i + @d < size) @t[@i + @d] $op= @t[@i]; } $sync $T @r = @t[lid]; $emit(@r)" },
    /* Bitonic and odd-even sorts. */
    { 6, GROUP_WIDE, "$scalar $local(@t) @t[lid] = $E; $sync for (uint @k = 2; @k <= size; @k *= 2) { "
            "for (uint @j = @k / 2; @j > 0; @j /= 2) { uint @o = lid ^ @j; if (@o > lid && @o < size) { $T @a = @t[lid]; $T @b = @t[@o]; "
            "if ((@a > @b) == ((lid & @k) == 0)) { @t[lid] = @b; @t[@o] = @a; } } $sync } } $T @r = @t[lid]; $emit(@r)" },
    { 4, GROUP_WIDE, "$local(@t) @t[lid] = $E; for (uint @pass = 0; @pass < min(size, 6u); @pass++) { $uint_counter(@pass) $sync "
            "if ((lid & 1) == (@pass & 1) && lid + 1 < size) { $T @a = @t[lid]; @t[lid] = min(@a, @t[lid + 1]); "
            "@t[lid + 1] = max(@a, @t[lid + 1]); } $extra } $sync $T @r = @t[lid]; $emit(@r)" },
    /* A tiled product, with a tile of sums in private memory. */
    { 6, GROUP_WIDE, "$input(@a) $input(@b) $local(@ta) $local(@tb) $T @acc[$length] = { $K }; "
            "for ($index @tile = 0; @tile < $uniform_bound + 1; @tile++) { $counter(@tile) uint @at = @tile * size + lid; "
            "@ta[lid] = @at < count ? @a[@at] : $K; @tb[$[lid|$peer]] = @b[(@at + gid) % count]; $sync "
            "$unroll for (uint @k = 0; @k < min(size, 4u); @k++) { for (int @w = 0; @w < $length; @w++) "
            "@acc[@w] += @ta[@k] * @tb[(lid + @k + @w) % size]; } $extra $sync } $keep_array(@acc)" },
    /* Butterflies, and a stencil with steps in time. */
    { 6, GROUP_WIDE, "$local(@t) $T @x = $E; for (uint @m = 1; @m < size; @m <<= 1) { $uint_counter(@m) @t[lid] = @x; $sync "
            "if ((lid ^ @m) < size) { $T @y = @t[lid ^ @m]; if (lid & @m) @x = @y - @x; else @x = @x + @y; } $extra $sync } $emit(@x)" },
    { 6, GROUP_WIDE, "$local(@t) @t[lid] = $E; $T @x = $K; $sync for ($index @i = 0; @i < $uniform_bound + 1; @i++) { $counter(@i) "
            "int @inside = lid >= $[1|@i + 1] && lid + 1 < size; if (@inside) @x = @t[lid - 1] $op @t[lid + 1] $op @t[lid]; $sync "
            "$[if (@i == $uniform_bound) break;|] if (@inside) @t[lid] = @x; $extra $sync } $emit(@x)" },
    /* A pipeline, whose first round fills a private window that later rounds pass along. */
    { 8, GROUP_WIDE, "$local(@t) $T @w[$length] = { $K, $K }; uint @active = $[size|size - size / 4|$uniform_bound + 2]; "
            "for (int @r = 0; @r < $uniform_bound + 2; @r++) { $int_counter(@r) if (@r == 0) { "
            "for (int @i = 0; @i < min($[$uniform_bound + 1|(uint)$length], (uint)$length); @i++) { $int_counter(@i) if (lid < @active) @w[@i] = $E; } "
            "} else { @t[lid] = @w[0]; for (int @i = 1; @i < $length; @i++) @w[@i - 1] = @w[@i]; $sync "
            "if (lid + 1 < min(@active, size)) @w[$length - 1] = @t[lid + 1]; "
            "$[else if (lid < @active) @w[$uniform_bound % $length] = $E;|] } $extra $sync } $keep_array(@w)" },
    /* A wavefront, a loop until no work-item has work left, and a compaction. */
    { 4, GROUP_WIDE, "$local(@t) @t[lid] = $E; $sync for (uint @d = 1; @d < min(size, 7u); @d++) { $uint_counter(@d) "
            "if (lid $[==|>=] @d) { $varies @t[lid] = $pairwise(@t[lid], @t[@d - 1]); $extra } $sync } $T @r = @t[lid]; $emit(@r)" },
    { 5, GROUP_WIDE, "$uint $local(@more) uint @left = $I % 5; uint @rounds = 0; uint @again = 0; do { "
            "if (lid == 0) @more[0] = 0; $sync if (@left > 0) { @left--; atomic_$[or|max|add](@more, 1u); } $sync "
            "@again = @more[0]; @rounds++; $extra $sync } while (@again); $emit(@rounds)" },
    { 4, GROUP_WIDE, "$uint $local(@flags) $pick $local(@t) $T @x = $E; @flags[lid] = $C != 0; @t[lid] = $K; $sync "
            "if (@flags[lid]) { $[if ($never) return;|] uint @at = 0; for (uint @i = 0; @i < lid; @i++) @at += @flags[@i]; @t[@at] = @x; } "
            "$sync @x = @t[lid]; $emit(@x)" },
    /* A histogram in local memory, added to a global one. */
    { 5, GROUP_WIDE | ATOMICS, "$uint $local(@bins) $input(@in) $counters(@all) @bins[lid] = 0; $sync "
            "for (uint @i = lid; @i < min(count, 4 * size); @i += size) atomic_inc(&@bins[@in[@i] % size]); $sync "
            "if (@bins[lid]) atomic_add(&@all[lid % 4], @bins[lid] * (lid + 1));" },
    { 0 },
};
/* clang-format on */
