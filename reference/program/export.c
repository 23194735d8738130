#include "reference/program/export.h"

#include "reference/random.h"

#include <inttypes.h>
#include <stdlib.h>

const char *program_kernel_name(struct program *program)
{
    const char *text = program_print(program, program_options(program));
    return arena_format(&program->arena, "k_%08" PRIx32, (uint32_t)hash_bytes(0, text, strlen(text)));
}

const char *program_for_driver(struct program *program)
{
    struct writer out = { .arena = &program->arena };
    for (enum scalar scalar = F16; scalar < SCALAR_COUNT; scalar++)
        if (program->uses_scalar[scalar] && scalars[scalar].needs)
            write_text(&out, "#pragma OPENCL EXTENSION %s : enable\n", scalars[scalar].needs);
    if (program->uses_sub_groups)
        write_text(&out,
                   "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n");
    write_text(&out, "%s", program_print(program, program_kernel_name(program)));
    return out.text;
}

/* Outputs of floats are given as their bits, since piglit takes -0 for 0. A struct is given as bytes. */
static enum scalar scalar_in_file(const struct variable *parameter)
{
    const struct type *type = parameter->buffer ? parameter->type->element : parameter->type;
    if (type->kind != NUMBER)
        return U8;
    const bool as_bits = type->scalar == F16 || (parameter->buffer && !parameter->is_const);
    return !is_integer(type) && as_bits ? integer_type_like(type, false)->scalar : type->scalar;
}

static void write_values(struct writer *out, enum scalar scalar, const unsigned char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_text(out, "%s %s", i && i % 16 == 0 ? " \\\n   " : "",
                   scalar_format(scalar, scalar_load(scalar, bytes, i)).text);
}

static void write_argument(struct writer *out, const char *key, unsigned index,
                           const struct variable *parameter, const unsigned char *bytes)
{
    const enum scalar scalar = scalar_in_file(parameter);
    write_text(out, "%s: %u ", key, index);
    if (!parameter->buffer) {
        write_text(out, "%s", parameter->type->name);
        write_values(out, scalar, bytes, parameter->type->lanes);
    } else {
        const size_t size = scalars[scalar].size, count = parameter->buffer->type->size / size;
        const bool repeats = bytes && count > 1 && memcmp(bytes, bytes + size, (count - 1) * size) == 0;
        write_text(out, "buffer %s[%zu]%s", scalars[scalar].opencl, count,
                   !bytes    ? " NULL"
                   : repeats ? " repeat"
                             : "");
        write_values(out, scalar, bytes, !bytes ? 0 : repeats ? 1 : count);
    }
    write_text(out, "\n");
}

static void write_launch(struct writer *out, const struct launch *launch)
{
    static const char *const keys[] = { "global_size", "local_size", "global_offset" };
    write_text(out, "dimensions: %u\n", launch->dimensions);
    for (int key = 0; key < (launch->offset[0] || launch->offset[1] || launch->offset[2] ? 3 : 2); key++) {
        write_text(out, "%s:", keys[key]);
        for (unsigned d = 0; d < 3; d++) {
            const size_t values[] = { launch->local[d] * launch->groups[d], launch->local[d],
                                      launch->offset[d] };
            write_text(out, " %zu", d < launch->dimensions ? values[key] : 0);
        }
        write_text(out, "\n");
    }
}

/* A driver's words must not end the comment or continue a line. */
static void write_remarks(struct writer *out, const char *remarks)
{
    for (size_t length; *remarks; remarks += length + !!remarks[length]) {
        length = strcspn(remarks, "\n");
        char *line = arena_copy(out->arena, remarks, length);
        for (char *c = line; (c = strpbrk(c, "*\\"));)
            *c = '?';
        write_text(out, "# %s\n", line);
    }
}

const char *program_test_file(struct program *program, const char *remarks)
{
    const struct answer answer = program_run(program);
    struct writer out = { .arena = &program->arena };
    write_text(&out, "/*!\n");
    write_remarks(&out, remarks);
    for (const struct variable *v = program->variables; v; v = v->next)
        if (v->buffer && v->buffer->space == LOCAL)
            write_text(
                &out,
                "# %s needs %zu bytes of local memory, but cl-program-tester gives it only a pointer's.\n",
                v->name, v->input->size);
    write_text(&out, "[config]\nbuild_options: %s\n", program_options(program));
    if (program->uses_scalar[F16] || program->uses_scalar[F64])
        write_text(&out, "require_device_extensions:%s%s\n", program->uses_scalar[F16] ? " cl_khr_fp16" : "",
                   program->uses_scalar[F64] ? " cl_khr_fp64" : "");
    write_text(&out, "\n[test]\nname: launch\nkernel_name: %s\n", program_kernel_name(program));
    write_launch(&out, &program->setup.launch);
    for (unsigned i = 0; i + 1 < program->kernel->count; i++) {
        const struct variable *parameter = program->kernel->children[i]->variable;
        write_argument(&out, "arg_in", i, parameter, parameter->input->bytes);
        if (answer.buffers[i].bytes)
            write_argument(&out, "arg_out", i, parameter, answer.buffers[i].bytes);
    }
    write_text(&out, "!*/\n\n%s", program_for_driver(program));
    return out.text;
}

enum { MAX_FEATURES = 6 };

struct features {
    const char *names[MAX_FEATURES];
    unsigned count;
    bool only_control; /* around a barrier, the rest is there to show the defect */
};

static const char *control_feature(const struct node *node)
{
    switch (node->kind) {
    case BARRIER: return "barrier";
    case FOR:
    case WHILE:
    case DO: return "loop";
    case SWITCH: return "switch";
    case RETURN: return node->count ? NULL : "return";
    case CALL: return "call";
    default: return NULL;
    }
}

static const char *data_feature(const struct node *node)
{
    switch (node->kind) {
    case BUILTIN:
    case COLLECTIVE: return node->text;
    case ANY_OR_ALL: return "any_or_all";
    case CONVERT: return strstr(node->text, "_sat") ? "convert_sat" : NULL;
    case OPERATOR: return *node->text == '/' || *node->text == '%' ? "division" : NULL;
    case VLOAD:
    case VSTORE: return "vload_or_vstore";
    case ATOMIC: return "atomic";
    case RECORD: return node->variable->type->kind == UNION ? "union" : "struct";
    case LIST: return "initializer";
    case VARIABLE: return node->variable->space == CONSTANT ? "table" : NULL;
    default: return NULL;
    }
}

static void gather_features(struct features *features, const struct node *node)
{
    const char *name =
        control_feature(node) || features->only_control ? control_feature(node) : data_feature(node);
    for (unsigned i = 0; name && i < features->count; i++)
        name = strcmp(features->names[i], name) == 0 ? NULL : name;
    if (name && features->count < MAX_FEATURES)
        features->names[features->count++] = name;
    for (unsigned i = 0; i < node->count; i++)
        gather_features(features, node->children[i]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *program_features(struct program *program)
{
    struct features features = { .only_control = strstr(program->source, "barrier(") != NULL };
    gather_features(&features, program->unit);
    qsort(features.names, features.count, sizeof *features.names, compare_names);
    struct writer out = { .arena = &program->arena };
    for (unsigned i = 0; i < features.count; i++)
        write_text(&out, "%s%s", i ? "-" : "", features.names[i]);
    write_text(&out, "%s%s", features.count ? "" : "arithmetic",
               program->setup.unoptimized ? "-unoptimized" : "");
    return out.text;
}
