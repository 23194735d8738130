/* The files under kernels/, which the build puts into the binary. */
#pragma once

struct embedded_file {
    const char *name; /* like "image/read.cl"; NULL ends the list */
    const char *text;
};

extern const struct embedded_file embedded_kernels[];
/* The source of tests that are their own reproducers. */
extern const struct embedded_file embedded_scenarios[];

/* harness/repro/replay.h, which goes into every reproducer. */
extern const char embedded_replay_header[];
