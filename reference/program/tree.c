#include "reference/program/tree.h"

#include <stdlib.h>

size_t launch_group_size(const struct launch *launch)
{
    return launch->local[0] * launch->local[1] * launch->local[2];
}

size_t launch_items(const struct launch *launch)
{
    return launch_group_size(launch) * launch->groups[0] * launch->groups[1] * launch->groups[2];
}

struct program *program_edit(const struct program *program, size_t begin, size_t end, const char *text)
{
    struct arena arena = { 0 };
    const char *source =
        arena_format(&arena, "%.*s%s%s", (int)begin, program->source, text, program->source + end);
    struct program *edited = program_parse(source, &program->setup, NULL);
    arena_free(&arena);
    return edited;
}

void program_free(struct program *program)
{
    if (program)
        arena_free(&program->arena);
    free(program);
}

const char *node_source(struct program *program, const struct node *node)
{
    return arena_copy(&program->arena, program->source + node->begin, node->end - node->begin);
}

const char *program_options(struct program *program)
{
    const struct setup *setup = &program->setup;
    return arena_format(&program->arena, "-cl-std=CL%u.%u%s", setup->version / 100, setup->version / 10 % 10,
                        setup->unoptimized ? " -cl-opt-disable" : "");
}

size_t program_local_memory(const struct program *program)
{
    enum { LARGEST_ALIGNMENT = 128 };
    size_t size = 0;
    for (const struct variable *v = program->variables; v; v = v->next)
        size += v->space == LOCAL ? v->type->size + LARGEST_ALIGNMENT : 0;
    return size;
}

bool is_object(const struct node *node)
{
    if (node->kind == MEMBER || node->kind == SWIZZLE)
        return node->children[0]->kind != SWIZZLE && is_object(node->children[0]);
    return node->kind == VARIABLE || node->kind == INDEX || node->kind == DEREFERENCE;
}
