/* Cuts a part into blocks, and arranges each block's inputs. */
#include "reference/widest_vectors.h"
#include "suites/engines/sweep/engine.h"

enum {
    /* From here on, what is saved on the bus repays building the kernels of engines/sweep_stream.cl. */
    LARGE_PART = 1 << 22,
    /* A block's size on the device. Few calls matter most where the device keeps the data to itself. */
    BLOCK_SIZE = 4 << 20,
    LARGE_BLOCK_SIZE = 32 << 20,
    /* A small part is cut finer, so that all threads have work; less so on a CPU, where a launch can cost
       milliseconds. */
    WANTED_BLOCKS = 32,
    WANTED_BLOCKS_ON_CPU = 4,
    LEAST_BATCHES = 2,
    /* A block of an every_lane part takes runs of this length, from all over the part. */
    RUN = SWEEP_BATCH / SWEEP_ROW,
    VARIED_ROWS = SWEEP_VARIANTS * SWEEP_ROW, /* the inputs that one drawn row gives */
};

struct partition partition_part(const struct sweep *sweep, const struct sweep_part *part,
                                const struct compiled_form *compiled, const struct device *device,
                                enum level level, uint64_t seed)
{
    const bool on_cpu = device->type & CL_DEVICE_TYPE_CPU;
    struct partition partition = { .sweep = sweep, .part = part, .compiled = compiled, .seed = seed };
    /* A CPU has no bus to spare, and an emulated GPU runs the comparison far more slowly than the host. */
    const bool spares_bus = !on_cpu || level == LEVEL_EXHAUSTIVE;
    partition.compared_on_device = spares_bus && part->count >= LARGE_PART && !part->every_lane &&
                                   compiled->width_count > 1 && compiled->form->shape == SWEEP_LANEWISE;
    partition.counted_on_device = partition.compared_on_device && !part->fill;
    partition.varied_on_device = partition.compared_on_device && part->varied;
    for (unsigned k = 0; k < compiled->form->argument_count; k++)
        partition.varied_on_device &= scalars[compiled->form->arguments[k]].size == sizeof(uint32_t);

    size_t size = partition.compared_on_device && !on_cpu ? LARGE_BLOCK_SIZE : BLOCK_SIZE;
    uint64_t wanted = on_cpu ? WANTED_BLOCKS_ON_CPU : WANTED_BLOCKS;
    uint64_t batches = MAX(LEAST_BATCHES, DIVIDE_UP(part->count, wanted * SWEEP_BATCH));
    size = MIN(size, device->max_allocation / 2); /* a layout also holds the device's report */
    batches = MIN(batches, MAX(size / form_layout(compiled, SWEEP_BATCH, false).size, 1));
    partition_resize(&partition, part->every_lane ? 1 : batches);
    return partition;
}

void partition_resize(struct partition *partition, size_t batches)
{
    partition->block_inputs = batches * SWEEP_BATCH;
    partition->block_count = DIVIDE_UP(partition->part->count, partition->block_inputs);
    partition->largest = partition_block(partition, 0).layout;
}

/* The length of the part's run that starts at `first`. */
static size_t run_length(const struct partition *partition, uint64_t first, size_t longest)
{
    return MIN(longest, partition->part->count - first);
}

struct block partition_block(const struct partition *partition, uint64_t number)
{
    struct block block = { .number = number, .first = number * partition->block_inputs };
    if (partition->part->every_lane)
        for (uint64_t first = number * RUN; first < partition->part->count;
             first += partition->block_count * RUN)
            block.count += run_length(partition, first, RUN);
    else
        block.count = run_length(partition, block.first, partition->block_inputs);
    block.mixed = ROUND_UP(block.count, SWEEP_ROW);
    size_t copies = partition->part->every_lane ? 1 + MIXED_COPIES : 1;
    block.layout = form_layout(partition->compiled, copies * block.mixed, partition->compared_on_device);
    return block;
}

WIDEST_VECTORS static void count_up(uint32_t *out, uint32_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = first++;
}

void block_count_out(const struct partition *partition, const struct block *block, size_t first, size_t count,
                     void *const arguments[])
{
    const struct sweep_form *form = partition->compiled->form;
    const uint32_t start = (uint32_t)(partition->part->start + block->first), last = block->count - 1;
    const uint32_t from = first, length = count;
    if (scalars[form->arguments[0]].size == sizeof(uint32_t) && first + count <= block->count) {
        count_up(arguments[0], start + from, length);
        return;
    }
    for (unsigned k = 0, shift = 0; k < form->argument_count; shift += 8 * scalars[form->arguments[k++]].size)
        for (uint32_t i = 0; i < length; i++)
            scalar_store(form->arguments[k], arguments[k], i, (start + MIN(from + i, last)) >> shift);
}

size_t block_drawn_count(const struct block *block)
{
    return DIVIDE_UP(block->count, VARIED_ROWS) * SWEEP_ROW;
}

void block_draw(const struct partition *partition, const struct block *block)
{
    partition->part->fill(partition->part->context, block->first / SWEEP_VARIANTS, block_drawn_count(block),
                          block->arguments);
}

static uint64_t varied_input(enum scalar type, const void *drawn, size_t i, bool flipped)
{
    const uint64_t bits = scalar_load(type, drawn, i / VARIED_ROWS * SWEEP_ROW + i % SWEEP_ROW);
    return flipped ? bits ^ (i / SWEEP_ROW % SWEEP_VARIANTS) << 4 : bits;
}

WIDEST_VECTORS static void vary_batch(uint32_t *restrict out, const uint32_t *restrict drawn, uint32_t flip)
{
    for (uint32_t row = 0; row < SWEEP_BATCH / SWEEP_ROW; row++)
        for (size_t i = 0; i < SWEEP_ROW; i++)
            out[(size_t)row * SWEEP_ROW + i] =
                drawn[(size_t)row / SWEEP_VARIANTS * SWEEP_ROW + i] ^ row % SWEEP_VARIANTS * flip;
}

/* From the last input back, so that `arguments` may be the block's own. */
void block_vary(const struct partition *partition, const struct block *block, size_t first, size_t count,
                void *const arguments[])
{
    const struct sweep_form *form = partition->compiled->form;
    const bool whole_batch = partition->varied_on_device && arguments[0] != block->arguments[0] &&
                             count == SWEEP_BATCH && first % SWEEP_BATCH == 0 &&
                             first + count <= block->count;
    for (unsigned k = 0; k < form->argument_count; k++) {
        if (whole_batch)
            vary_batch(arguments[k], (const uint32_t *)block->arguments[k] + first / SWEEP_VARIANTS,
                       k ? 0 : 1 << 4);
        for (size_t i = whole_batch ? 0 : count; i-- > 0;)
            scalar_store(form->arguments[k], arguments[k], i,
                         varied_input(form->arguments[k], block->arguments[k],
                                      MIN(first + i, block->count - 1), k == 0));
    }
}

static void fill_runs(const struct partition *partition, struct block *block)
{
    const struct sweep_form *form = partition->compiled->form;
    uint64_t first = block->number * RUN;
    for (size_t done = 0; done < block->count; done += RUN, first += partition->block_count * RUN) {
        void *arguments[SWEEP_MAX_ARGUMENTS] = { 0 };
        for (unsigned k = 0; k < form->argument_count; k++)
            arguments[k] = (char *)block->arguments[k] + done * scalars[form->arguments[k]].size;
        partition->part->fill(partition->part->context, first, run_length(partition, first, RUN), arguments);
    }
}

/*
 * Deals the shuffled inputs into columns. Each copy moves every column one place on, so an input visits 16
 * places in a row, which are all the lanes of every width; and turns it, so the input meets new neighbours.
 */
static void choose_origins(const struct partition *partition, struct block *block)
{
    struct random random = { random_mix(partition->seed + block->number) };
    uint16_t shuffled[SWEEP_BATCH] = { 0 };
    for (size_t i = 0; i < block->mixed; i++) {
        size_t other = random_below(&random, i + 1);
        shuffled[i] = shuffled[other];
        shuffled[other] = MIN(i, block->count - 1);
    }
    const size_t rows = MAX(1, block->mixed / SWEEP_ROW);
    for (size_t copy = 0; copy < MIXED_COPIES; copy++) {
        for (size_t column = 0; column < SWEEP_ROW; column++) {
            uint16_t *place = block->origins + copy * block->mixed + (column + copy) % SWEEP_ROW;
            size_t from = random_below(&random, rows);
            for (size_t row = 0; row < rows; row++, from = from + 1 < rows ? from + 1 : 0)
                place[row * SWEEP_ROW] = shuffled[column * rows + from];
        }
    }
}

/* Fills the last row, makes the mixed copies and, for a scalar argument, gives each row one value. */
static void complete_argument(const struct block *block, enum scalar type, void *values, bool stays_scalar)
{
    for (size_t i = block->count; i < block->mixed; i++)
        scalar_store(type, values, i, scalar_load(type, values, block->count - 1));
    for (size_t i = block->mixed; i < block->layout.inputs; i++)
        scalar_store(type, values, i, scalar_load(type, values, block->origins[i - block->mixed]));
    for (size_t row = 0; stays_scalar && row < block->layout.inputs; row += SWEEP_ROW)
        for (size_t i = 1; i < SWEEP_ROW; i++)
            scalar_store(type, values, row + i, scalar_load(type, values, row));
}

void block_make_inputs(const struct partition *partition, struct block *block)
{
    const struct sweep_form *form = partition->compiled->form;
    if (partition->part->every_lane) {
        fill_runs(partition, block);
        choose_origins(partition, block);
    } else if (partition->part->varied) {
        block_draw(partition, block);
        block_vary(partition, block, 0, block->count, block->arguments);
    } else if (partition->part->fill) {
        partition->part->fill(partition->part->context, block->first, block->count, block->arguments);
    } else {
        block_count_out(partition, block, 0, block->count, block->arguments);
    }
    for (unsigned k = 0; k < form->argument_count; k++)
        complete_argument(block, form->arguments[k], block->arguments[k], form->stays_scalar[k]);
}
