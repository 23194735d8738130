/* One command of each kind, for scenarios that try them all. */
#pragma once

#include "suites/api/themes/theme.h"

enum command {
    READ,
    WRITE,
    READ_RECT,
    WRITE_RECT,
    COPY,
    COPY_RECT,
    FILL,
    MAP,
    UNMAP,
    MIGRATE,
    READ_IMAGE,
    WRITE_IMAGE,
    IMAGE_TO_BUFFER,
    LAUNCH,
    MARKER,
    BARRIER
};

static const char *const command_names[] = {
    "read",   "write",  "read_rect", "write_rect", "copy",        "copy_rect",       "fill",
    "map",    "unmap",  "migrate",   "read_image", "write_image", "image_to_buffer", "kernel",
    "marker", "barrier"
};

struct job {
    enum command command;
    cl_command_queue queue;
    cl_mem buffer, other; /* `other` is an image for the commands that take one */
    cl_kernel kernel;
    cl_uint *host, *mapped;
};

/* Makes all that the command needs, so that enqueuing it does not block. */
static inline struct job prepare_job(struct scene *s, enum command command, cl_command_queue queue)
{
    const bool takes_image = command >= READ_IMAGE && command <= IMAGE_TO_BUFFER;
    struct job job = { command, queue, scene_buffer(s, 1),
                       takes_image ? scene_image(s, 2) : scene_buffer(s, 2), .host = scene_words(s, 3) };
    if (command == LAUNCH)
        job.kernel = advance_kernel(s, NULL, job.buffer, 7);
    if (command == UNMAP) {
        job.mapped = clEnqueueMapBuffer(queue, job.buffer, CL_TRUE, CL_MAP_WRITE, 0, WORDS_SIZE, 0, NULL,
                                        NULL, &s->error);
        must_succeed(s, "clEnqueueMapBuffer", s->error);
        memcpy(job.mapped, job.host, WORDS_SIZE);
    }
    return job;
}

/* `after` may be NULL. */
static inline cl_event enqueue_job(struct scene *s, struct job *j, cl_event after)
{
    const size_t zero[3] = { 0 }, bytes[3] = { WORDS_SIZE, 1, 1 }, pixels[3] = { WORDS, 1, 1 };
    const cl_uint n = after != NULL;
    const cl_event *wait = after ? &after : NULL;
    cl_command_queue q = j->queue;
    cl_event e = NULL;
    switch (j->command) {
    case READ: OK(s, clEnqueueReadBuffer(q, j->buffer, CL_FALSE, 0, WORDS_SIZE, j->host, n, wait, &e)); break;
    case WRITE:
        OK(s, clEnqueueWriteBuffer(q, j->buffer, CL_FALSE, 0, WORDS_SIZE, j->host, n, wait, &e));
        break;
    case READ_RECT:
        OK(s, clEnqueueReadBufferRect(q, j->buffer, CL_FALSE, zero, zero, bytes, 0, 0, 0, 0, j->host, n, wait,
                                      &e));
        break;
    case WRITE_RECT:
        OK(s, clEnqueueWriteBufferRect(q, j->buffer, CL_FALSE, zero, zero, bytes, 0, 0, 0, 0, j->host, n,
                                       wait, &e));
        break;
    case COPY: OK(s, clEnqueueCopyBuffer(q, j->other, j->buffer, 0, 0, WORDS_SIZE, n, wait, &e)); break;
    case COPY_RECT:
        OK(s, clEnqueueCopyBufferRect(q, j->other, j->buffer, zero, zero, bytes, 0, 0, 0, 0, n, wait, &e));
        break;
    case FILL:
        OK(s, clEnqueueFillBuffer(q, j->buffer, j->host, sizeof *j->host, 0, WORDS_SIZE, n, wait, &e));
        break;
    case MAP:
        j->mapped =
            clEnqueueMapBuffer(q, j->buffer, CL_FALSE, CL_MAP_READ, 0, WORDS_SIZE, n, wait, &e, &s->error);
        must_succeed(s, "clEnqueueMapBuffer", s->error);
        break;
    case UNMAP: OK(s, clEnqueueUnmapMemObject(q, j->buffer, j->mapped, n, wait, &e)); break;
    case MIGRATE: OK(s, clEnqueueMigrateMemObjects(q, 1, &j->buffer, 0, n, wait, &e)); break;
    case READ_IMAGE:
        OK(s, clEnqueueReadImage(q, j->other, CL_FALSE, zero, pixels, 0, 0, j->host, n, wait, &e));
        break;
    case WRITE_IMAGE:
        OK(s, clEnqueueWriteImage(q, j->other, CL_FALSE, zero, pixels, 0, 0, j->host, n, wait, &e));
        break;
    case IMAGE_TO_BUFFER:
        OK(s, clEnqueueCopyImageToBuffer(q, j->other, j->buffer, zero, pixels, 0, n, wait, &e));
        break;
    case LAUNCH: return advance_launch(s, q, j->kernel, after);
    case MARKER: OK(s, clEnqueueMarkerWithWaitList(q, n, wait, &e)); break;
    case BARRIER: OK(s, clEnqueueBarrierWithWaitList(q, n, wait, &e)); break;
    }
    return scene_own(s, AN_EVENT, e);
}

/* For a command that is complete, and has run once. */
static inline void must_have_run(struct scene *s, struct job *j)
{
    cl_uint *expected = scene_words(s, 1);
    switch (j->command) {
    case READ:
    case READ_RECT: must_match(s, "what was read", j->host, expected, WORDS); return;
    case READ_IMAGE: must_match(s, "what was read", j->host, scene_words(s, 2), WORDS); return;
    case MAP:
        must_match(s, "what was mapped", j->mapped, expected, WORDS);
        OK(s, clEnqueueUnmapMemObject(j->queue, j->buffer, j->mapped, 0, NULL, NULL));
        return;
    case WRITE_IMAGE:
        OK(s, clEnqueueReadImage(j->queue, j->other, CL_TRUE, (size_t[3]){ 0 }, (size_t[]){ WORDS, 1, 1 }, 0,
                                 0, expected, 0, NULL, NULL));
        must_match(s, "the image", expected, j->host, WORDS);
        return;
    case WRITE:
    case WRITE_RECT:
    case UNMAP: expected = j->host; break;
    case COPY:
    case COPY_RECT:
    case IMAGE_TO_BUFFER: expected = scene_words(s, 2); break;
    case FILL:
        for (size_t i = 0; i < WORDS; i++)
            expected[i] = j->host[0];
        break;
    case LAUNCH: advance_words(expected, 7); break;
    default: break;
    }
    must_hold(s, "the buffer", j->queue, j->buffer, expected);
}

/* Time for a driver to run what it should hold back. */
static inline void give_head_start(struct scene *s, cl_command_queue queue)
{
    OK(s, clFlush(queue));
    scene_sleep(HEAD_START);
}
