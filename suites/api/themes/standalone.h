/* Joins the scene to replay.h. Only a reproducer compiles this. */

/* replay.h keeps lists of these objects, for one thread. A scene has its own. */
#undef clCreateCommandQueue
#undef clCreateCommandQueueWithProperties
#undef clRetainCommandQueue
#undef clReleaseCommandQueue
#undef clCreateUserEvent
#undef clReleaseEvent

/* A definition is kept wherever its name occurs, even as another thing's. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-variable"

#include "suites/api/themes/scene.h"

#include "suites/api/themes/scene.c"
#include "suites/api/themes/scene_fresh.c"
#include "suites/api/themes/scene_objects.c"

static struct scene scene_here(unsigned effort, uint64_t seed)
{
    char text[256] = "OpenCL 1.2";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text - 1, text, NULL);
    const unsigned version = 100 * (unsigned)(text[7] - '0') + 10 * (unsigned)(text[9] - '0');
    return (struct scene){ platform, device, context, .version = version, .effort = effort, .random = seed };
}

static int scene_verdict(struct scene *s)
{
    const struct scene_outcome *outcome = &s->outcome;
    if (outcome->kind == ENDS_WELL && scene_close(s))
        return verdict(true);
    if (outcome->kind <= ENDS_UNABLE)
        give_up(outcome->kind == ENDS_SKIPPED ? "needs" : "cannot", outcome->what);
    fprintf(stderr, "%s%s%s\ngot:      %s\nexpected: %s\n", outcome->doing, *outcome->doing ? ": " : "",
            outcome->what, outcome->got, outcome->allowed);
    return verdict(false);
}
