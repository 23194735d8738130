/*
 * The language itself. This is also C: the host compiles it as the reference, so nothing here may be
 * undefined or differ between the two. The prelude gives KERNELS.
 */
static uint stir(uint state, uint value)
{
    return (state ^ state >> 15) * 0x2C1B3C6Du + value;
}

/* ---- Loops ---- */

static uint counted_loops(uint a, uint b)
{
    uint state = b;
    for (uint i = 0; i < a % 37; i++)
        state = stir(state, i);
    for (int i = (int)(b % 23) - 5; i > -3; i -= 2)
        state = stir(state, (uint)i);
    for (uchar i = (uchar)(250 + a % 4); i != b % 8; i++)
        state = stir(state, i);
    for (uint i = 1; i != 0 && i < a; i <<= 3)
        state += i;
    return state;
}

/* A compiler replaces each of these by a formula. */
static uint summing_loops(uint a, uint b)
{
    uint sum = 0, squares = 0, steps = 0, bits = 0;
    for (uint i = 0; i < a % 100; i++) {
        sum += b + i;
        squares += i * i * b;
    }
    for (uint i = 0xFFFFFF00u + a % 200; i >= 0xFFFFFF00u; i += 7)
        steps++;
    for (uint rest = b; rest; rest &= rest - 1)
        bits++;
    return stir(stir(stir(sum, squares), steps), bits);
}

static uint nested_loops(uint a, uint b)
{
    uint state = a;
    for (uint i = 0; i < a % 6; i++) {
        uint j = 0;
        do {
            for (uint k = j; k < b % 4; k++)
                state = stir(state, i * 100 + j * 10 + k);
        } while (++j < i);
    }
    return state;
}

static uint loop_exits(uint a, uint b)
{
    uint i = 0;
    for (; i < 20; i++) {
        a = stir(a, b);
        if (a % 3 == 0)
            continue;
        for (uint j = 0;; j++) {
            b = stir(b, j);
            if (b % 61 == 0)
                return a + j;
            if (b % 67 == 0)
                goto done;
            if (j >= a % 4)
                break;
        }
        if (a % 17 == 1)
            break;
    }
    a = ~a;
done:
    return stir(a, b) + i;
}

/* The values change places at once, which goes wrong if a compiler orders its copies badly. */
static uint rotating_variables(uint a, uint b)
{
    uint x = a, y = b, z = a ^ b, last = 0;
    for (uint i = 0; i < b % 11; i++) {
        const uint first = x;
        last = z;
        x = y;
        y = z;
        z = first;
    }
    return stir(stir(stir(x, y), z), last);
}

static uint long_loop(uint a, uint b)
{
    for (uint i = 0; i < 100000 + a % 100000; i++)
        b = stir(b, i);
    return b;
}

/* ---- Branches ---- */

static uint dense_switch(uint a, uint b)
{
    for (uint i = 0; i < 4; i++, a >>= 4) {
        switch (a % 16) {
        case 0: b += 11; break;
        case 1: b *= 3; /* fall through */
        case 2: b ^= 0x55; break;
        case 3: continue;
        case 4:
        case 5: b = stir(b, a); break;
        default: b -= a; /* fall through */
        case 7: b = b << 3 | b >> 29; break;
        case 8: return b;
        case 9: b = ~b; break;
        case 10: b /= 7; break;
        }
        b += i;
    }
    return b;
}

static uint sparse_switch(uint a, uint b)
{
    switch ((int)a) {
    case -2147483647 - 1: return b + 1;
    case -2: return b + 2;
    case -1: return b + 3;
    case 0: return b + 4;
    case 2147483647: return b + 5;
    }
    switch ((signed char)a) {
    case -128: return b * 3;
    case -3:
        switch (b % 3) {
        case 0: return 17;
        case 1: break;
        default: b = 5;
        }
        /* fall through */
    case 100: return b * 7;
    }
    switch (b % 7) { /* becomes a table */
    case 0: return 901;
    case 1: return 17;
    case 2: return 0x80000000u;
    case 3: return 4;
    case 5: return 77;
    default: return a;
    }
}

static bool counted_test(uint *calls, uint value, uint bit)
{
    *calls = *calls * 8 + bit;
    return value >> bit & 1;
}

static uint short_circuits(uint a, uint b)
{
    uint calls = 1;
    const bool first =
        counted_test(&calls, a, 1) && (counted_test(&calls, b, 2) || !counted_test(&calls, a, 3));
    const bool second =
        counted_test(&calls, b, 4) ? counted_test(&calls, a, 5) : first || counted_test(&calls, b, 6);
    const uint quotient = b % 4 != 0 && a / (b % 4) > 1000 ? a / (b % 4) : 0;
    return stir(calls * 4 + first * 2 + second, quotient);
}

/* ---- Calls ---- */

static uint add_both(uint *first, uint *second, uint value)
{
    *first += value;
    *second *= 3;
    return *first;
}

static uint *larger_of(uint *first, uint *second)
{
    return *first > *second ? first : second;
}

static uint pointer_arguments(uint a, uint b)
{
    uint x = a, y = b;
    const uint apart = add_both(&x, &y, 5), same = add_both(&x, a & 1 ? &x : &y, b);
    *larger_of(&x, &y) ^= apart;
    return stir(stir(x, y), same);
}

static short narrow_sum(signed char a, uchar b, short c, ushort d, int e, bool f, uint g, signed char h,
                        ushort i, short j)
{
    return (short)((a + b * 2 + c * 3 + d * 4 + e % 1000 + f + (int)(g >> 20)) * 5 + h - i + j);
}

static uint narrow_arguments(uint a, uint b)
{
    const short first = narrow_sum((signed char)a, (uchar)(a >> 8), (short)(a >> 16), (ushort)b, (int)b,
                                   a & 256, b, (signed char)(b >> 8), (ushort)(b >> 16), (short)a);
    return (uint)(first * 65536 +
                  (uchar)narrow_sum(-1, 255, first, 65535, -5, b, a, (signed char)first, 0, -32768));
}

/* Compilers turn these into multiplications and shifts. */
static uint constant_divisors(uint a, uint b)
{
    const int n = (int)a;
    uint state = stir(stir(a / 3 + b % 7, a / 641 + b % 1000), a / 0x80000001u + b % 0xFFFFu);
    state = stir(stir(state, (uint)(n / 7) + (uint)(n % 10)), (uint)(n / -5) + (uint)(n % -3));
    state = stir(stir(state, (uint)(n / 16) + (uint)(n % 8)), (uint)(n / (-2147483647 - 1)));
    return stir(state, (uint)((short)b / 9 + (uchar)b % 11 + (signed char)b / -4));
}

/* ---- Arrays ---- */

static uint small_array(uint a, uint b)
{
    uint values[7] = { a, b, 3 };
    for (uint i = 0; i < 8; i++) {
        const uint from = (a >> 3 * i) % 7, to = (b >> 3 * i) % 7;
        values[to] = stir(values[to], values[from] + i);
    }
    return stir(stir(values[0] + values[6], values[a % 7]), values[b % 7]);
}

static uint large_array(uint a, uint b)
{
    uint values[300];
    for (uint i = 0; i < 300; i++)
        values[i] = a = stir(a, i);
    for (uint i = 0; i < 16; i++) {
        b = stir(b, values[b % 300]);
        values[b / 512 % 300] += b;
    }
    return b + values[299];
}

static uint narrow_arrays(uint a, uint b)
{
    uchar bytes[3][5] = { { 1, 2 }, { 3 } };
    short shorts[9] = { -1 };
    for (uint i = 0; i < 10; i++) {
        a = stir(a, b);
        bytes[a % 3][a / 4 % 5] += (uchar)(a >> 9);
        shorts[a / 32 % 9] ^= (short)(a >> 16);
    }
    for (const short *p = shorts + 9; p != shorts; p--)
        b = stir(b, (uint)p[-1]);
    for (uint i = 0; i < 15; i++)
        b = stir(b, bytes[i / 5][i % 5]);
    return b;
}

struct entry {
    uchar tag;
    short weights[3];
    uint key;
};

static constant struct entry entries[3] = { { 200, { -1, 2, -300 }, 0xDEADBEEFu },
                                            { 7, { 4 }, 9 },
                                            { .key = 1 } };
static constant char letters[] = "a constant\n\x7f text";

static uint constant_tables(uint a, uint b)
{
    constant struct entry *entry = &entries[a % 3];
    const struct entry copy = entries[b % 3];
    return stir(stir(entry->key + entry->tag, (uint)(entry->weights[b / 4 % 3] * copy.weights[a / 4 % 3])),
                copy.key + (uint)letters[a / 16 % sizeof letters]);
}

/* ---- Structs and unions ---- */

struct record {
    signed char low;
    struct entry entries[2];
    ushort high;
};

static struct record changed_record(struct record record, uint a)
{
    record.low ^= (signed char)a;
    record.entries[a / 256 % 2].weights[a / 512 % 3] = (short)(a >> 16);
    record.entries[a / 4096 % 2].key += a;
    return record;
}

static uint record_digest(const struct record *record)
{
    uint state = stir((uint)record->low, record->high);
    for (uint i = 0; i < 6; i++)
        state = stir(state + record->entries[i / 3].tag,
                     (uint)record->entries[i / 3].weights[i % 3] ^ record->entries[i / 3].key);
    return state;
}

static uint struct_copies(uint a, uint b)
{
    struct record records[3] = { { -5, { { 1, { 2, 3, 4 }, a }, { 6, { 7, 8, 9 }, b } }, 65000 } };
    records[1 + a % 2] = changed_record(records[0], b);
    records[b % 3] = changed_record(records[a % 3], a);
    records[a / 8 % 3].entries[0] = records[b / 8 % 3].entries[1];
    return stir(stir(record_digest(&records[0]), record_digest(&records[1])), record_digest(&records[2]));
}

struct __attribute__((packed)) squeezed {
    uchar tag;
    uint key;
    short weight;
};

struct spread {
    uchar tag;
    ushort weight __attribute__((aligned(16)));
};

static uint struct_layout(uint a, uint b)
{
    struct squeezed squeezed[3] = { { 1, a, -2 }, { 3, b, 4 }, { 5, a ^ b, -6 } };
    squeezed[a % 3].key += b;
    squeezed[b % 3].weight ^= (short)a;
    const uint sizes =
        (uint)(sizeof(struct squeezed) + 64 * sizeof(struct spread) + 4096 * sizeof(struct record));
    return stir(stir(sizes, squeezed[b % 3].key),
                (uint)squeezed[a % 3].weight + ((const uchar *)squeezed)[a / 4 % sizeof squeezed]);
}

union overlay {
    uint words[2];
    ushort halves[4];
    uchar bytes[8];
    float real;
    struct {
        uchar tag;
        signed char small;
        short weight;
    } parts;
};

static uint unions(uint a, uint b)
{
    union overlay overlay = { { a, b } };
    overlay.bytes[b % 8] ^= (uchar)(a >> 8);
    overlay.halves[a % 4] += (ushort)b;
    const union overlay copy = overlay;
    overlay.real = (float)(a % 1000) * 0.25f;
    return stir(stir(copy.words[a / 4 % 2], (uint)(copy.parts.weight + copy.parts.small)),
                overlay.words[0] + overlay.words[1]);
}

/* clang-format off */
#define EACH_PROGRAM(as) \
    as(counted_loops) as(summing_loops) as(nested_loops) as(loop_exits) as(rotating_variables) as(long_loop) \
    as(dense_switch) as(sparse_switch) as(short_circuits) \
    as(pointer_arguments) as(narrow_arguments) as(constant_divisors) \
    as(small_array) as(large_array) as(narrow_arrays) as(constant_tables) \
    as(struct_copies) as(struct_layout) as(unions)
/* clang-format on */

#define KERNEL(name)                                                                                         \
    kernel void run_##name(global const uint2 *in, global uint *out)                                         \
    {                                                                                                        \
        out[get_global_id(0)] = name(in[get_global_id(0)].x, in[get_global_id(0)].y);                        \
    }
KERNELS
