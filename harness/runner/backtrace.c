#include "harness/runner/backtrace.h"

#include "harness/base/text.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 32, MOST_OWN_FRAMES = 3, MOST_THREADS = 64, FRAMES_IN_A_CAUSE = 2 };

struct frame {
    const char *path; /* NULL for code that no file holds */
    const char *symbol, *source;
    uint64_t offset; /* in the file */
    int line;
};

struct stack {
    Dwfl *dwfl;
    struct frame frames[MOST_FRAMES];
    size_t count;
    bool has_signal;
};

static int add_frame(Dwfl_Frame *state, void *context)
{
    struct stack *stack = context;
    Dwarf_Addr address, start = 0;
    bool interrupted;
    if (!dwfl_frame_pc(state, &address, &interrupted))
        return DWARF_CB_ABORT;
    if (interrupted && stack->count && stack->count < MOST_FRAMES / 2) { /* so far, a signal's handler */
        stack->count = 0;
        stack->has_signal = true;
    }
    address -= !interrupted; /* into the call instruction */
    Dwfl_Module *module = dwfl_addrmodule(stack->dwfl, address);
    struct frame *frame = &stack->frames[stack->count++];
    *frame = (struct frame){ 0 };
    if (module) {
        frame->path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
        frame->symbol = dwfl_module_addrname(module, address);
        Dwfl_Line *line = dwfl_module_getsrc(module, address);
        frame->source = line ? dwfl_lineinfo(line, NULL, &frame->line, NULL, NULL, NULL) : NULL;
    }
    frame->offset = address - start;
    return stack->count < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static const char *file_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void append_frames(char **text, const struct stack *stack)
{
    size_t own = 0;
    for (const struct frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        own = frame->path && !strstr(file_name(frame->path), ".so") ? own + 1 : 0;
        if (own > MOST_OWN_FRAMES)
            break;
        if (frame->path)
            append_text(text, "%s+%#" PRIx64, file_name(frame->path), frame->offset);
        else
            append_text(text, "generated code");
        if (frame->symbol)
            append_text(text, " %.200s", frame->symbol);
        if (frame->source)
            append_text(text, " %s:%d", file_name(frame->source), frame->line);
        append_text(text, "\n");
    }
}

static bool is_runtime(const char *name)
{
    static const char *const runtimes[] = { "libc.so",  "libc-", "libpthread", "libstdc++",
                                            "libgcc_s", "ld-",   "[vdso" };
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (starts_with(name, runtimes[i]))
            return true;
    return false;
}

/* A kernel's own file and name differ from test to test, though the defect may not. */
static char *place_of(const struct stack *stack, const char *call)
{
    char *place = NULL;
    size_t taken = 0;
    for (const struct frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        const char *name = frame->path ? file_name(frame->path) : "";
        if (is_runtime(name))
            continue;
        if (!starts_with(name, "lib") && (strstr(name, ".so") || !*name))
            return place ? place : format_text("a kernel");
        if (!starts_with(name, "lib")) { /* back in clvet, so the call itself is the caller */
            append_text(&place, "%s%s", taken ? " < " : "", call ? call : name);
            break;
        }
        if (frame->symbol)
            append_text(&place, "%s%.80s", taken ? " < " : "", frame->symbol);
        else if (!taken) /* the caller's offset stands for the function, wherever in it the fault is */
            append_text(&place, "%s", name);
        else
            append_text(&place, "%s%s+%#" PRIx64, taken ? " < " : "", name, frame->offset);
        if (++taken == FRAMES_IN_A_CAUSE)
            break;
    }
    return place;
}

static bool is_in_library(const struct frame *frame)
{
    return frame->path && starts_with(file_name(frame->path), "lib");
}

/* After exit(), the innermost frames are those of the worker's handler, and of its wait. */
static void drop_exit_handler(struct stack *stack)
{
    size_t first = 0;
    while (first < stack->count && is_in_library(&stack->frames[first]))
        first++;
    while (first < stack->count && !is_in_library(&stack->frames[first]))
        first++;
    if (first < stack->count)
        memmove(stack->frames, stack->frames + first, (stack->count -= first) * sizeof *stack->frames);
}

struct walk {
    struct backtrace *backtrace;
    size_t threads;
};

static int add_thread(Dwfl_Thread *thread, void *context)
{
    struct walk *walk = context;
    struct stack stack = { .dwfl = dwfl_thread_dwfl(thread) };
    dwfl_thread_getframes(thread, add_frame, &stack);
    append_text(&walk->backtrace->text, "thread %zu:\n", ++walk->threads);
    append_frames(&walk->backtrace->text, &stack);
    return walk->threads < MOST_THREADS ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* On this machine only. The C library's is slow to read, and tells nothing of a driver. */
static int find_debuginfo(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                          const char *file, const char *link, GElf_Word checksum, char **found)
{
    return is_runtime(file_name(name))
               ? -1
               : dwfl_build_id_find_debuginfo(module, user, name, base, file, link, checksum, found);
}

struct backtrace backtrace_take(pid_t process, pid_t thread_id, const char *call)
{
    static const Dwfl_Callbacks callbacks = { .find_elf = dwfl_linux_proc_find_elf,
                                              .find_debuginfo = find_debuginfo };
    struct backtrace backtrace = { 0 };
    struct stack stack = { .dwfl = dwfl_begin(&callbacks) };
    if (stack.dwfl && dwfl_linux_proc_report(stack.dwfl, process) == 0 &&
        dwfl_report_end(stack.dwfl, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(stack.dwfl, process, false) == 0) {
        if (thread_id)
            dwfl_getthread_frames(stack.dwfl, thread_id, add_frame, &stack);
        else
            dwfl_getthreads(stack.dwfl, add_thread, &(struct walk){ .backtrace = &backtrace });
    }
    if (!stack.has_signal)
        drop_exit_handler(&stack);
    append_frames(&backtrace.text, &stack);
    backtrace.place = place_of(&stack, call);
    if (!backtrace.text)
        backtrace.text = format_text("none, as the worker could not be traced: %s", dwfl_errmsg(-1));
    dwfl_end(stack.dwfl);
    return backtrace;
}

void backtrace_free(struct backtrace *backtrace)
{
    free(backtrace->text);
    free(backtrace->place);
    *backtrace = (struct backtrace){ 0 };
}
