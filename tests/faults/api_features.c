/* Faults in optional features and extensions of the API. */
#include "tests/faults/replace.h"

#include "harness/calls/extensions.h"

#include <CL/cl_ext.h>
#include <stdint.h>
#include <string.h>

static const char *replaced_symbol;
static void *replacement, *original;

static void *CL_API_CALL find_replacement(cl_platform_id platform, const char *name)
{
    void *address = driver->clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address || strcmp(name, replaced_symbol) != 0)
        return address;
    original = address;
    return replacement;
}

/* Defines install_FUNCTION for an extension's function, which the replacement reaches as REAL(FUNCTION). */
#define REPLACES_EXTENSION(symbol, function)                                                                 \
    static void install_##function(cl_icd_dispatch *table)                                                   \
    {                                                                                                        \
        replaced_symbol = #symbol;                                                                           \
        replacement = (void *)function;                                                                      \
        table->clGetExtensionFunctionAddressForPlatform = find_replacement;                                  \
    }
#define REAL(function) ((__typeof__(function) *)original)
#define ANSWER_PARAMETERS cl_uint query, size_t room, void *value, size_t *size

/* ---- Command buffers ---- */

static cl_int ignore_wait_list(cl_uint queue_count, const cl_command_queue *queues, void *commands,
                               EVENT_PARAMETERS)
{
    (void)count, (void)wait;
    return REAL(ignore_wait_list)(queue_count, queues, commands, 0, NULL, event);
}
REPLACES_EXTENSION(clEnqueueCommandBufferKHR, ignore_wait_list)
FAULT(api_command_buffer_waits_for_nothing, .what = "A command buffer ignores its wait list.",
      .caught_by = "api/command_buffer/enqueue", .install = install_ignore_wait_list)

static cl_int drop_offset(void *commands, cl_command_queue queue, const cl_ulong *properties,
                          cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                          const size_t *local, cl_uint waits, const void *wait_list, cl_uint *point,
                          void **handle)
{
    return REAL(drop_offset)(commands, queue, properties, kernel, dimensions, waits ? NULL : offset, global,
                             local, waits, wait_list, point, handle);
}
REPLACES_EXTENSION(clCommandNDRangeKernelKHR, drop_offset)
FAULT(api_command_buffer_drops_offset,
      .what = "A recorded launch that waits for a sync point loses its offset.",
      .caught_by = "api/command_buffer/order", .install = install_drop_offset)

static cl_int fill_svm_short(void *commands, cl_command_queue queue, const cl_ulong *properties, void *to,
                             const void *pattern, size_t period, size_t size, cl_uint waits,
                             const void *wait_list, cl_uint *point, void **handle)
{
    return REAL(fill_svm_short)(commands, queue, properties, to, pattern, period,
                                size > period ? size - period : size, waits, wait_list, point, handle);
}
REPLACES_EXTENSION(clCommandSVMMemFillKHR, fill_svm_short)
FAULT(api_command_buffer_fills_short, .what = "A recorded fill of SVM leaves out its last pattern.",
      .caught_by = "api/command_buffer/commands", .stack = "intel", .install = install_fill_svm_short)

static cl_int finalize_again(void *commands)
{
    const cl_int error = REAL(finalize_again)(commands);
    return error == CL_INVALID_OPERATION ? CL_SUCCESS : error;
}
REPLACES_EXTENSION(clFinalizeCommandBufferKHR, finalize_again)
FAULT(api_command_buffer_finalized_twice, .what = "A command buffer can be finalized twice.",
      .caught_by = "api/command_buffer/errors", .stack = "intel", .costly = true,
      .install = install_finalize_again)

static cl_int forget_queue(void *commands, ANSWER_PARAMETERS)
{
    enum { QUEUES = 0x1294 };
    const cl_int error = REAL(forget_queue)(commands, query, room, value, size);
    if (!error && value && query == QUEUES)
        *(void **)value = commands;
    return error;
}
REPLACES_EXTENSION(clGetCommandBufferInfoKHR, forget_queue)
FAULT(api_command_buffer_forgets_queue,
      .what = "A command buffer lists an address of its own in place of its queue.",
      .report = "https://github.com/pocl/pocl/pull/1276", .caught_by = "api/command_buffer/queries",
      .stack = "pocl7", .install = install_forget_queue)

static cl_int keep_buffers(void *commands, cl_uint count, const cl_uint *types,
                           const struct dispatch_update *const *updates)
{
    if (count == 1 && updates[0]->argument_count && updates[0]->arguments->size == sizeof(cl_mem))
        return CL_SUCCESS;
    return REAL(keep_buffers)(commands, count, types, updates);
}
REPLACES_EXTENSION(clUpdateMutableCommandsKHR, keep_buffers)
FAULT(api_mutable_keeps_buffers, .what = "An update of a buffer argument is dropped.",
      .caught_by = "api/command_buffer/mutable/updates", .stack = "intel", .install = install_keep_buffers)

static cl_int update_nothing(void *commands, cl_uint count, const cl_uint *types, const void *updates)
{
    (void)commands, (void)count, (void)types, (void)updates;
    return CL_SUCCESS;
}
REPLACES_EXTENSION(clUpdateMutableCommandsKHR, update_nothing)
FAULT(api_mutable_queries_stale, .what = "A command's queries give the range that it was recorded with.",
      .caught_by = "api/command_buffer/mutable/queries", .stack = "intel", .costly = true,
      .install = install_update_nothing)

/* ---- Pointers ---- */

static cl_int CL_API_CALL round_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return driver->clSetKernelArgSVMPointer(kernel, index, (const char *)pointer - (uintptr_t)pointer % 16);
}
REPLACES(clSetKernelArgSVMPointer, round_pointer)
FAULT(api_svm_pointer_rounded, .what = "A kernel's SVM pointer is rounded down to 16 bytes.",
      .caught_by = "api/svm/arguments", .install = install_round_pointer)

static void *CL_API_CALL allocate_half_aligned(cl_context context, cl_svm_mem_flags flags, size_t size,
                                               cl_uint alignment)
{
    char *memory = driver->clSVMAlloc(context, flags, size + 64, 128);
    return memory && !alignment ? memory + 64 : memory;
}

static void CL_API_CALL free_half_aligned(cl_context context, void *memory)
{
    driver->clSVMFree(context, (char *)memory - (uintptr_t)memory % 128);
}

static void install_half_aligned(cl_icd_dispatch *table)
{
    table->clSVMAlloc = allocate_half_aligned;
    table->clSVMFree = free_half_aligned;
}
FAULT(api_svm_half_aligned, .what = "SVM is aligned to 64 bytes by default.",
      .caught_by = "api/svm/alignment", .install = install_half_aligned)

static void *CL_API_CALL refuse_write_only(cl_context context, cl_svm_mem_flags flags, size_t size,
                                           cl_uint alignment)
{
    return flags & CL_MEM_WRITE_ONLY ? NULL : driver->clSVMAlloc(context, flags, size, alignment);
}
REPLACES(clSVMAlloc, refuse_write_only)
FAULT(api_svm_not_write_only, .what = "SVM cannot be write-only.", .caught_by = "api/svm/flags",
      .costly = true, .install = install_refuse_write_only)

static cl_int CL_API_CALL free_first(cl_command_queue queue, cl_uint pointer_count, void *pointers[],
                                     void(CL_CALLBACK *callback)(cl_command_queue, cl_uint, void *[], void *),
                                     void *user, EVENT_PARAMETERS)
{
    return driver->clEnqueueSVMFree(queue, pointer_count > 0, pointers, callback, user, count, wait, event);
}
REPLACES(clEnqueueSVMFree, free_first)
FAULT(api_svm_frees_first, .what = "An enqueued free takes only the first pointer.",
      .caught_by = "api/svm/free", .costly = true, .install = install_free_first)

static cl_int CL_API_CALL migrate_lossily(cl_command_queue queue, cl_uint pointer_count,
                                          const void **pointers, const size_t *sizes,
                                          cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    if (sizes && flags & CL_MIGRATE_MEM_OBJECT_HOST)
        driver->clEnqueueSVMMemFill(queue, (void *)pointers[pointer_count - 1], "", 1,
                                    sizes[pointer_count - 1], 0, NULL, NULL);
    return DO_NOTHING;
}
REPLACES(clEnqueueSVMMigrateMem, migrate_lossily)
FAULT(api_svm_migration_loses_range, .what = "The last range is zeroed on its way to the host.",
      .caught_by = "api/svm/migrate", .costly = true, .install = install_migrate_lossily)

static cl_int fill_short_pattern(cl_command_queue queue, void *to, const void *pattern, size_t period,
                                 size_t size, EVENT_PARAMETERS)
{
    return REAL(fill_short_pattern)(queue, to, pattern, period > 64 ? 64 : period, size, count, wait, event);
}
REPLACES_EXTENSION(clEnqueueMemFillINTEL, fill_short_pattern)
FAULT(api_usm_short_pattern, .what = "A fill of USM uses 64 bytes of its pattern.",
      .caught_by = "api/usm/commands", .stack = "pocl7", .install = install_fill_short_pattern)

static cl_int echo_base(cl_context context, const void *pointer, ANSWER_PARAMETERS)
{
    const cl_int error = REAL(echo_base)(context, pointer, query, room, value, size);
    if (!error && value && query == CL_MEM_ALLOC_BASE_PTR_INTEL && *(void **)value)
        *(const void **)value = pointer;
    return error;
}
REPLACES_EXTENSION(clGetMemAllocInfoINTEL, echo_base)
FAULT(api_usm_base_echoed, .what = "An allocation's base is the pointer that was asked about.",
      .caught_by = "api/usm/queries", .stack = "intel", .install = install_echo_base)

static cl_int round_address(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    return REAL(round_address)(kernel, index, address - address % 16);
}
REPLACES_EXTENSION(clSetKernelArgDevicePointerEXT, round_address)
FAULT(api_device_address_rounded, .what = "A kernel's device address is rounded down to 16 bytes.",
      .caught_by = "api/device_address/arguments", .stack = "pocl7", .install = install_round_address)

/* ---- Pipes and device-side enqueue ---- */

static cl_mem CL_API_CALL create_short_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                                            cl_uint packets, const cl_pipe_properties *properties,
                                            cl_int *error)
{
    return driver->clCreatePipe(context, flags, packet_size, packets - 1, properties, error);
}
REPLACES(clCreatePipe, create_short_pipe)
FAULT(api_pipe_one_short, .what = "A pipe holds one packet less than it was made for.",
      .caught_by = "api/pipes/order", .stack = "intel", .arguments = "--level smoke", .costly = true,
      .install = install_create_short_pipe)

FAULT(api_pipe_index_reversed, .what = "A reservation's packets are written in the order of the calls.",
      .caught_by = "api/pipes/shared/work_item", .stack = "intel", .costly = true,
      .prelude =
          "#define reserve_write_pipe(p, n) reserve_write_pipe(p, n); uint next = 0\n"
          "#define FIFTH(a, b, c, d, e, ...) e\n"
          "#define BY_CALL(p, id, index, from) write_pipe(p, id, next++, from)\n"
          "#define write_pipe(...) FIFTH(__VA_ARGS__, BY_CALL, , write_pipe, )(__VA_ARGS__)\n"
          "#define work_group_reserve_write_pipe(p, n) work_group_reserve_write_pipe(p, n); uint next = 0")

FAULT(api_child_without_offset, .what = "A child's range of two dimensions loses its offset.",
      .caught_by = "api/device_enqueue/blocks", .stack = "intel", .costly = true,
      .prelude = "#define ndrange_2D(offset, global_size, local_size) ndrange_2D(global_size, local_size)")

FAULT(api_child_of_group_without_offset, .what = "A child's range of one dimension loses its offset.",
      .caught_by = "api/device_enqueue/flags", .stack = "intel", .costly = true,
      .prelude =
          "#define FOURTH(a, b, c, d, ...) d\n"
          "#define FROM_ZERO(offset, global_size, local_size) ndrange_1D(global_size, local_size)\n"
          "#define ndrange_1D(...) FOURTH(__VA_ARGS__, FROM_ZERO, ndrange_1D, ndrange_1D, )(__VA_ARGS__)")

FAULT(api_child_not_profiled, .what = "capture_event_profiling_info writes nothing.",
      .caught_by = "api/device_enqueue/events", .stack = "intel", .costly = true,
      .prelude = "#define capture_event_profiling_info(event, name, value)")

static cl_int CL_API_CALL keep_default(cl_context context, cl_device_id device, cl_command_queue queue)
{
    (void)context, (void)device, (void)queue;
    return CL_SUCCESS;
}
REPLACES(clSetDefaultDeviceCommandQueue, keep_default)
FAULT(api_default_queue_kept, .what = "The default queue on the device is never replaced.",
      .caught_by = "api/device_enqueue/queues", .stack = "intel", .install = install_keep_default)

/* ---- Queries and hints ---- */

static cl_int CL_API_CALL write_half_uuid(cl_device_id device, ANSWER_PARAMETERS)
{
    if (query != CL_DEVICE_UUID_KHR || !value || room < CL_UUID_SIZE_KHR)
        return driver->clGetDeviceInfo(device, query, room, value, size);
    cl_uchar whole[CL_UUID_SIZE_KHR];
    const cl_int error = driver->clGetDeviceInfo(device, query, sizeof whole, whole, size);
    memcpy(value, whole, sizeof whole / 2);
    return error;
}
REPLACES(clGetDeviceInfo, write_half_uuid)
FAULT(api_half_a_uuid, .what = "Only half of the device's UUID is written.",
      .caught_by = "api/extension/device_uuid", .stack = "intel", .install = install_write_half_uuid)

static cl_int CL_API_CALL hide_capability(cl_device_id device, ANSWER_PARAMETERS)
{
    enum { SPIRV_CAPABILITIES = 0x12BB, INT8 = 39, INT16 = 22 };
    const cl_int error = driver->clGetDeviceInfo(device, query, room, value, size);
    cl_uint *tokens = !error && query == SPIRV_CAPABILITIES ? value : NULL;
    for (size_t i = 0; tokens && i < room / sizeof *tokens; i++)
        tokens[i] = tokens[i] == INT8 ? INT16 : tokens[i];
    return error;
}
REPLACES(clGetDeviceInfo, hide_capability)
FAULT(api_spirv_without_int8, .what = "The capabilities of SPIR-V lack Int8.",
      .caught_by = "api/extension/spirv_queries", .stack = "pocl7", .costly = true,
      .install = install_hide_capability)

static cl_int suggest_other(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, size_t *local)
{
    const cl_int error = REAL(suggest_other)(queue, kernel, dimensions, offset, global, local);
    if (!error)
        local[0] = local[0] == 1 ? global[0] : 1;
    return error;
}
REPLACES_EXTENSION(clGetKernelSuggestedLocalWorkSizeKHR, suggest_other)
FAULT(api_other_suggestion, .what = "The suggested local size is a valid one that launches do not have.",
      .caught_by = "api/extension/suggested_local_work_size", .stack = "intel", .costly = true,
      .install = install_suggest_other)

static cl_command_queue drop_properties(cl_context context, cl_device_id device,
                                        const cl_queue_properties *properties, cl_int *error)
{
    (void)properties;
    return REAL(drop_properties)(context, device, NULL, error);
}
REPLACES_EXTENSION(clCreateCommandQueueWithPropertiesKHR, drop_properties)
FAULT(api_queue_without_properties, .what = "The extension's call makes every queue a plain one.",
      .caught_by = "api/extension/queue_properties", .stack = "pocl7", .costly = true,
      .install = install_drop_properties)

FAULT(api_clock_halves_swapped, .what = "clock_read_hilo_device has its halves swapped.",
      .caught_by = "api/extension/kernel_clock", .stack = "intel", .costly = true,
      .prelude = "#define clock_read_hilo_device() clock_read_hilo_device().yx")
