/*
 * vload_half, vstore_half and their aligned forms: each address space, offset and alignment, and the
 * bytes around.
 */
#include "suites/convert/convert.h"

enum { LANES = 16, ROOM_HALVES = 64, PLACES = 6 };

enum space { GLOBAL, LOCAL, PRIVATE, CONSTANT /* only for loads */, SPACE_COUNT };
static const char *const spaces[SPACE_COUNT] = { "global", "local", "private", "constant" };

static const struct function {
    const char *name;
    bool stores, aligned;
} functions[] = {
    { "vload_half", false, false },
    { "vloada_half", false, true },
    { "vstore_half", true, false },
    { "vstorea_half", true, true },
};

struct half_memory_parameters {
    const struct function *function;
    enum space space;
    enum scalar type;
};

/* One work-item's call. */
struct access {
    const char *builtin;
    unsigned width, suffix;
    unsigned offset, shift; /* the builtin's argument, and where its pointer is in the room */
};

struct trial {
    const struct function *function;
    enum scalar type;
    struct access accesses[WIDTH_COUNT * SUFFIX_COUNT * PLACES];
    cl_uint4 arguments[WIDTH_COUNT * SUFFIX_COUNT * PLACES];
    size_t count;
    struct text branches; /* of the kernel's switch */
    uint16_t *rooms;
    void *values;
    const uint16_t *got_rooms;
    const void *got_values;
};

/* An aligned 3-vector steps by four halves, and a store may change the fourth. */
static unsigned step_of(const struct trial *trial, const struct access *access)
{
    return trial->function->aligned && access->width == 3 ? 4 : access->width;
}

static void add_builtin(struct test *t, struct trial *trial, unsigned width, unsigned suffix)
{
    const char *digits = width == 1 ? "" : test_format(t, "%u", width);
    struct access access = { .builtin = test_format(t, "%s%s%s", trial->function->name, digits,
                                                    rounding_suffixes[suffix]),
                             .width = width,
                             .suffix = suffix };
    const cl_uint number = trial->count / PLACES;
    test_append(t, &trial->branches, " %s(%u, %s, %s)", trial->function->stores ? "STORE" : "LOAD", number,
                access.builtin, digits);
    for (unsigned place = 0; place < PLACES; place++, trial->count++) {
        access.offset = place / 2;
        access.shift = place % 2 * (trial->function->aligned ? step_of(trial, &access) : 1);
        trial->accesses[trial->count] = access;
        trial->arguments[trial->count] = (cl_uint4){ { number, access.offset, access.shift } };
    }
}

/* Ordinary: the sweeps try the awkward values, and these show which lane went where. */
static uint64_t draw_value(struct test *t, enum scalar type, bool positive)
{
    const double magnitude = 1 + 1000 * random_unit(test_random(t));
    return float_from_double(type, positive ? magnitude : -magnitude, ROUND_NEAREST_EVEN);
}

static void make_data(struct test *t, struct trial *trial)
{
    const size_t size = scalars[trial->type].size;
    trial->rooms = test_alloc(t, trial->count * ROOM_HALVES * sizeof(uint16_t));
    trial->values =
        memset(test_alloc(t, trial->count * LANES * size), POISON_BYTE, trial->count * LANES * size);
    for (size_t i = 0; i < trial->count * ROOM_HALVES; i++)
        trial->rooms[i] = draw_value(t, F16, random_below(test_random(t), 2));
    for (size_t i = 0; trial->function->stores && i < trial->count * LANES; i++)
        scalar_store(trial->type, trial->values, i, draw_value(t, trial->type, i % 3));
}

/* Applies a work-item's call to the host's data. */
static void perform(struct test *t, struct trial *trial, size_t item)
{
    const struct access *access = &trial->accesses[item];
    const size_t first = item * ROOM_HALVES + access->shift + access->offset * step_of(trial, access);
    const struct conversion store = convert_storage_rule(t, trial->type, F16, access->suffix).conversion;
    for (size_t lane = 0; lane < access->width; lane++) {
        uint64_t bits;
        if (trial->function->stores) {
            convert_value(&store, scalar_load(trial->type, trial->values, item * LANES + lane), &bits);
            trial->rooms[first + lane] = bits;
        } else {
            convert_value(&(struct conversion){ .from = F16, .to = F32 }, trial->rooms[first + lane], &bits);
            scalar_store(F32, trial->values, item * LANES + lane, bits);
        }
    }
    if (trial->function->stores && step_of(trial, access) > access->width)
        trial->rooms[first + access->width] = trial->got_rooms[first + access->width];
}

/* The PLACES work-items, from `first` on, that called one builtin. */
struct builtin_calls {
    const struct trial *trial;
    size_t first;
};

static void check_builtin(struct test *t, const void *context)
{
    const struct builtin_calls *calls = context;
    const struct trial *trial = calls->trial;
    const size_t rooms = calls->first * ROOM_HALVES,
                 values = calls->first * LANES * scalars[trial->type].size;
    const struct access *shifted = &trial->accesses[calls->first + 1];
    test_doing(
        t, "%s at the offsets 0, 1 and 2, each from half 0 and half %u, with %d halves and %d values a call",
        shifted->builtin, shifted->shift, ROOM_HALVES, LANES);
    expect_values(t, "the halves", F16, trial->got_rooms + rooms, trial->rooms + rooms,
                  (size_t)PLACES * ROOM_HALVES);
    expect_values(t, "the values", trial->type, (const char *)trial->got_values + values,
                  (const char *)trial->values + values, (size_t)PLACES * LANES);
}

static void reaches_the_right_halves(struct test *t)
{
    const struct half_memory_parameters *parameters = TEST_PARAMETERS(t, struct half_memory_parameters);
    struct trial *trial = test_alloc(t, sizeof *trial);
    trial->function = parameters->function;
    trial->type = parameters->type;
    for (unsigned k = trial->function->aligned ? 1 : 0; k < WIDTH_COUNT; k++)
        for (unsigned suffix = trial->function->stores ? 0 : DEFAULT_ROUNDING; suffix < SUFFIX_COUNT;
             suffix++)
            add_builtin(t, trial, vector_widths[k], suffix);
    make_data(t, trial);

    const char *space = spaces[parameters->space];
    const size_t room_size = ROOM_HALVES * sizeof(uint16_t), vector_size = LANES * scalars[trial->type].size;
    const size_t rooms_size = trial->count * room_size;
    if (parameters->space == CONSTANT && rooms_size + GUARD_SIZE > test_device(t)->constant_memory)
        test_skip(t, "needs %zu bytes of constant memory", rooms_size + GUARD_SIZE);
    const char *prelude = test_format(
        t, "#define SPACE %s\n#define IN_%s\n#define TYPE %s\n#define ROOM %zu\n#define CASES%s\n", space,
        space, scalars[trial->type].opencl, room_size, trial->branches.data);
    cl_program program =
        test_program(t, (struct source){ .prelude = prelude, .files = { "convert/half_memory.cl" } });
    cl_kernel kernel = test_kernel(t, program, "half_memory");
    cl_mem accesses = test_input_buffer(t, trial->arguments, trial->count * sizeof(cl_uint4));
    cl_mem rooms = test_input_buffer(t, trial->rooms, rooms_size);
    cl_mem values = test_input_buffer(t, trial->values, trial->count * vector_size);
    TEST_ARGS(t, kernel, ARG(accesses), ARG(rooms), ARG(values));
    test_launch(t, kernel, GRID_1D(trial->count, 1));

    trial->got_rooms = test_read(t, rooms);
    trial->got_values = test_read(t, values);
    for (size_t item = 0; item < trial->count; item++)
        perform(t, trial, item);
    for (size_t first = 0; first < trial->count; first += PLACES)
        test_case(t, check_builtin, &(struct builtin_calls){ trial, first }, "v%u%s",
                  trial->accesses[first].width, rounding_suffixes[trial->accesses[first].suffix]);
}

TESTS(convert_half_memory)
{
    for (int function = 0; function < (int)COUNT_OF(functions); function++) {
        const bool stores = functions[function].stores;
        for (int space = 0; space < SPACE_COUNT - stores; space++)
            for (int type = F32; type <= (stores ? F64 : F32); type++)
                catalog_add(
                    (struct test_definition){ .run = reaches_the_right_halves,
                                              .why = "Each lane goes to or comes from the half that the "
                                                     "offset names, and no other half changes.",
                                              .spec = "OpenCL C, Vector Data Load and Store Functions",
                                              .needs = scalars[type].needs,
                                              .parameters = PARAMETERS(struct half_memory_parameters,
                                                                       &functions[function], space, type),
                                              .cost = stores ? 1 : 0.5f },
                    "convert/%s/%s/%s", functions[function].name, scalars[stores ? type : F16].name,
                    spaces[space]);
    }
}
