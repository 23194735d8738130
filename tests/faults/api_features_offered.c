/*
 * Gives a driver semaphores and a PCI address, which no CPU stack has: see tests/e2e/test_api_features.py. A
 * semaphore holds the event of its latest signal.
 */
#include "tests/faults/replace.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANSWER_PARAMETERS cl_uint query, size_t room, void *value, size_t *size
#define ANSWER(type, ...) answer((type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }), room, value, size)

static bool is_faulty;

static cl_int answer(const void *bytes, size_t length, size_t room, void *value, size_t *size)
{
    if (value && room < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, length);
    if (size)
        *size = length;
    return CL_SUCCESS;
}

/* ---- Semaphores ---- */

struct semaphore {
    cl_context context;
    cl_uint references;
    cl_event signal;
};

/* Their events are markers, so the latest of each kind is remembered. */
static cl_event last_signal, last_wait;

static struct semaphore *create_semaphore(cl_context context, const void *properties, cl_int *error)
{
    (void)properties;
    struct semaphore *semaphore = malloc(sizeof *semaphore);
    *semaphore = (struct semaphore){ context, .references = 1 };
    *error = CL_SUCCESS;
    return semaphore;
}

static cl_int retain_semaphore(struct semaphore *semaphore)
{
    semaphore->references += !is_faulty;
    return CL_SUCCESS;
}

static cl_int release_semaphore(struct semaphore *semaphore)
{
    if (!is_faulty && --semaphore->references == 0)
        free(semaphore);
    return CL_SUCCESS;
}

static cl_int describe_semaphore(struct semaphore *semaphore, ANSWER_PARAMETERS)
{
    switch (query) {
    case CL_SEMAPHORE_CONTEXT_KHR: return ANSWER(cl_context, semaphore->context);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR: return ANSWER(cl_uint, semaphore->references);
    case CL_SEMAPHORE_PROPERTIES_KHR:
        return ANSWER(cl_ulong, CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0);
    case CL_SEMAPHORE_PAYLOAD_KHR: return ANSWER(cl_ulong, semaphore->signal != NULL);
    case CL_SEMAPHORE_TYPE_KHR: return ANSWER(cl_uint, CL_SEMAPHORE_TYPE_BINARY_KHR);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int signal_semaphores(cl_command_queue queue, cl_uint number, struct semaphore **semaphores,
                                const void *payloads, EVENT_PARAMETERS)
{
    (void)payloads;
    for (cl_uint i = 0; i < number; i++)
        driver->clEnqueueMarkerWithWaitList(queue, count, wait, &semaphores[i]->signal);
    const cl_int error = DO_NOTHING;
    last_signal = event ? *event : NULL;
    return error;
}

static cl_int await_semaphores(cl_command_queue queue, cl_uint number, struct semaphore **semaphores,
                               const void *payloads, EVENT_PARAMETERS)
{
    (void)payloads;
    for (cl_uint i = 0; i < number; i++) {
        if (!is_faulty)
            driver->clEnqueueBarrierWithWaitList(queue, 1, &semaphores[i]->signal, NULL);
        driver->clReleaseEvent(semaphores[i]->signal);
        semaphores[i]->signal = NULL;
    }
    const cl_int error = DO_NOTHING;
    last_wait = event ? *event : NULL;
    return error;
}

static cl_int CL_API_CALL describe_event(cl_event event, ANSWER_PARAMETERS)
{
    if (query == CL_EVENT_COMMAND_TYPE && (event == last_signal || event == last_wait))
        return ANSWER(cl_uint,
                      event == last_wait ? CL_COMMAND_SEMAPHORE_WAIT_KHR : CL_COMMAND_SEMAPHORE_SIGNAL_KHR);
    return driver->clGetEventInfo(event, query, room, value, size);
}

/* ---- The claims ---- */

static void *CL_API_CALL find_function(cl_platform_id platform, const char *name)
{
    static const struct {
        const char *name;
        void *address;
    } functions[] = {
        { "clCreateSemaphoreWithPropertiesKHR", (void *)create_semaphore },
        { "clRetainSemaphoreKHR", (void *)retain_semaphore },
        { "clReleaseSemaphoreKHR", (void *)release_semaphore },
        { "clGetSemaphoreInfoKHR", (void *)describe_semaphore },
        { "clEnqueueSignalSemaphoresKHR", (void *)signal_semaphores },
        { "clEnqueueWaitSemaphoresKHR", (void *)await_semaphores },
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].address;
    return driver->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_int CL_API_CALL describe_device(cl_device_id device, ANSWER_PARAMETERS)
{
    if (query == CL_DEVICE_SEMAPHORE_TYPES_KHR)
        return ANSWER(cl_uint, CL_SEMAPHORE_TYPE_BINARY_KHR);
    if (query == CL_DEVICE_PCI_BUS_INFO_KHR) /* the faulty one has the device and function in one number */
        return ANSWER(cl_uint, 0, 0x41, is_faulty ? 5 << 3 | 1 : 5, 1);
    if (query != CL_DEVICE_EXTENSIONS)
        return driver->clGetDeviceInfo(device, query, room, value, size);
    char own[4096] = "", all[sizeof own + 64];
    driver->clGetDeviceInfo(device, query, sizeof own, own, NULL);
    const int length = snprintf(all, sizeof all, "cl_khr_semaphore cl_khr_pci_bus_info %s", own);
    return answer(all, (size_t)length + 1, room, value, size);
}

static void install_offers(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = describe_device;
    table->clGetEventInfo = describe_event;
    table->clGetExtensionFunctionAddressForPlatform = find_function;
}
FAULT(api_offers_semaphores, .what = "A right driver has semaphores and a PCI address.",
      .install = install_offers)

static void install_faulty_offers(cl_icd_dispatch *table)
{
    is_faulty = true;
    install_offers(table);
}
FAULT(api_offers_faulty_semaphores,
      .what = "Semaphores hold nothing back and count no references, and the PCI address is impossible.",
      .install = install_faulty_offers)
