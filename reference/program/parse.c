/* The grammar. Assignments are statements, and there is no goto, so control flow is always reducible. */
#include "reference/program/operations.h"
#include "reference/program/parser.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static struct node *expression(struct parser *p);
static struct node *unary(struct parser *p);
static struct node *statement(struct parser *p);

/* ---- Tokens ---- */

static size_t here(const struct parser *p)
{
    return (size_t)(p->token - p->program->source);
}

void parser_fail(struct parser *p, const char *cause)
{
    const size_t shown = here(p) < 80 ? here(p) : 80;
    if (p->error)
        snprintf(p->error, ERROR_SIZE, "%s, after \"%.*s\"", cause, (int)shown, p->token - shown);
    longjmp(p->failed, 1);
}

static bool is_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t token_length(const char *text)
{
    size_t length = 0;
    if (isdigit((unsigned char)*text)) {
        while (is_letter(text[length]) || text[length] == '.' ||
               (text[length - 1] == 'p' && (text[length] == '-' || text[length] == '+')))
            length++;
        return length;
    }
    while (is_letter(text[length]))
        length++;
    if (length || !*text)
        return length;
    if (*text == '#')
        return strcspn(text, "\n");
    length = 1 + ((text[1] == *text && strchr("<>&|+-", *text)) || (*text == '-' && text[1] == '>'));
    return length + (text[length] == '=' && strchr("<>=!+-*/%&|^", *text));
}

static void advance(struct parser *p)
{
    p->token += p->length;
    p->taken = here(p);
    p->token += strspn(p->token, " \n");
    p->length = token_length(p->token);
}

static bool at(const struct parser *p, const char *token)
{
    return *p->token == *token && strncmp(p->token, token, p->length) == 0 && !token[p->length];
}

static bool accept(struct parser *p, const char *token)
{
    const bool found = at(p, token);
    if (found)
        advance(p);
    return found;
}

static void expect(struct parser *p, const char *token)
{
    if (!accept(p, token))
        parser_fail(p, arena_format(p->arena, "%s is missing", token));
}

static char *take(struct parser *p)
{
    if (!p->length)
        parser_fail(p, "the text ends");
    char *token = arena_copy(p->arena, p->token, p->length);
    advance(p);
    return token;
}

/* ---- Nodes and names ---- */

struct node *new_node(struct parser *p, enum node_kind kind, const struct type *type, size_t begin)
{
    struct node *node = arena_allocate(p->arena, sizeof *node);
    *node = (struct node){ kind, type, "", .begin = begin, .end = p->taken };
    return node;
}

struct node *add_child(struct parser *p, struct node *parent, struct node *child)
{
    if (!(parent->count & (parent->count - 1))) {
        struct node **larger = arena_allocate(p->arena, (2 * parent->count + 1) * sizeof *larger);
        for (unsigned i = 0; i < parent->count; i++)
            larger[i] = parent->children[i];
        parent->children = larger;
    }
    parent->children[parent->count++] = child;
    return parent;
}

static struct node *ended(struct parser *p, struct node *node)
{
    node->end = p->taken;
    if (node->type && node->type->kind == NUMBER && node->type != &size_type)
        p->program->uses_scalar[node->type->scalar] = true;
    return node;
}

/* An expression that starts with `first`, and whose operator is the next token. */
static struct node *continued(struct parser *p, enum node_kind kind, struct node *first, size_t begin)
{
    struct node *node = add_child(p, new_node(p, kind, NULL, begin), first);
    node->text = take(p);
    return node;
}

struct variable *new_variable(struct parser *p, const char *name, const struct type *type, enum space space)
{
    struct variable *variable = arena_allocate(p->arena, sizeof *variable);
    *variable = (struct variable){
        name, type, space, p->program->variable_count++, p->functions, p->depth, .next = p->program->variables
    };
    return p->program->variables = variable;
}

static void make_visible(struct parser *p, struct node *declaration)
{
    if (p->visible_count == MAX_VISIBLE)
        parser_fail(p, "too many names");
    for (unsigned i = p->scope_start; i < p->visible_count; i++)
        if (strcmp(p->visible[i]->variable->name, declaration->variable->name) == 0)
            parser_fail(p, "declared twice");
    p->visible[p->visible_count++] = declaration;
}

/* Takes the next token if it names a declaration of that kind. */
static const struct node *accept_name(struct parser *p, enum node_kind kind)
{
    for (unsigned i = p->visible_count; i--;) {
        if (p->visible[i]->kind == kind && accept(p, p->visible[i]->variable->name)) {
            p->visible[i]->variable->uses++;
            return p->visible[i];
        }
    }
    return NULL;
}

/* Returns what close_scope() needs. */
static unsigned open_scope(struct parser *p)
{
    const unsigned outer = p->scope_start;
    p->scope_start = p->visible_count;
    p->depth++;
    return outer;
}

static void close_scope(struct parser *p, unsigned outer)
{
    p->visible_count = p->scope_start;
    p->scope_start = outer;
    p->depth--;
}

/* ---- Expressions ---- */

static struct node *literal(struct parser *p)
{
    struct node *node = new_node(p, LITERAL, NULL, here(p));
    const char *text = node->text = take(p);
    char *suffix;
    enum scalar scalar;
    if (strpbrk(text, ".p")) {
        const double value = strtod(text, &suffix);
        scalar = *suffix == 'f' ? F32 : F64;
        node->value = float_from_double(scalar, value, ROUND_NEAREST_EVEN);
    } else {
        node->value = strtoull(text, &suffix, 0);
        scalar = (strchr(suffix, 'L') ? I64 : I32) + !!strpbrk(suffix, "uU");
        if (node->value > integer_greatest(8 * scalars[scalar].size, scalars[scalar].is_signed))
            parser_fail(p, "the literal needs a suffix");
    }
    node->type = number_type(scalar, 1);
    return ended(p, node);
}

static struct node *arguments(struct parser *p, struct node *node)
{
    expect(p, "(");
    while (!accept(p, ")")) {
        if (node->count)
            expect(p, ",");
        add_child(p, node, expression(p));
    }
    return ended(p, node);
}

static struct node *primary(struct parser *p)
{
    const size_t begin = here(p);
    if (isdigit((unsigned char)*p->token))
        return literal(p);
    if (accept(p, "(")) {
        struct node *inner = expression(p);
        expect(p, ")");
        return inner;
    }
    struct node *node = new_node(p, CALL, NULL, begin);
    node->text = arena_copy(p->arena, p->token, p->length);
    const struct node *declaration = accept_name(p, DECLARE);
    if (declaration) {
        node->kind = VARIABLE;
        node->variable = declaration->variable;
        node->type = node->variable->type;
    } else if ((node->value = accept(p, "CLK_LOCAL_MEM_FENCE")    ? LOCAL_FENCE
                              : accept(p, "CLK_GLOBAL_MEM_FENCE") ? GLOBAL_FENCE
                                                                  : 0)) {
        node->kind = LITERAL;
        node->type = number_type(U32, 1);
    } else {
        if (!(node->function = accept_name(p, FUNCTION)))
            take(p);
        type_call(p, arguments(p, node));
    }
    return ended(p, node);
}

static struct node *postfix(struct parser *p)
{
    const size_t begin = here(p);
    for (struct node *node = primary(p);; ended(p, node)) {
        if (at(p, "[")) {
            node = continued(p, INDEX, node, begin);
            type_index(p, add_child(p, node, expression(p)));
            expect(p, "]");
        } else if (at(p, ".") || at(p, "->")) {
            if (at(p, "->")) {
                node = type_index(p, add_child(p, new_node(p, DEREFERENCE, NULL, begin), node));
                node->implicit = true;
            }
            node = continued(p, MEMBER, node, begin);
            node->text = take(p);
            type_selection(p, node);
        } else {
            return node;
        }
    }
}

static const struct type *type_in_parentheses(const struct parser *p)
{
    return at(p, "(") ? number_type_named(p->token + 1, token_length(p->token + 1)) : NULL;
}

static struct node *unary(struct parser *p)
{
    const struct type *type = type_in_parentheses(p);
    if (!type && !(p->length == 1 && strchr("-~!*&", *p->token)))
        return postfix(p);
    struct node *node = new_node(p, OPERATOR, type, here(p));
    node->text = take(p);
    if (type) {
        advance(p);
        expect(p, ")");
        node->kind = type->lanes > 1 ? VECTOR : CAST;
        return ended(p, type_cast(p, type->lanes > 1 ? arguments(p, node) : add_child(p, node, unary(p))));
    }
    ended(p, add_child(p, node, unary(p)));
    node->kind = *node->text == '*' ? DEREFERENCE : *node->text == '&' ? ADDRESS : OPERATOR;
    return (node->kind == DEREFERENCE ? type_index
            : node->kind == ADDRESS   ? type_address
                                      : type_operator)(p, node);
}

/* 0 unless the next token is a binary operator. */
static unsigned precedence(const struct parser *p)
{
    static const char *const levels[][4] = { { "||" },
                                             { "&&" },
                                             { "|" },
                                             { "^" },
                                             { "&" },
                                             { "==", "!=" },
                                             { "<", "<=", ">", ">=" },
                                             { "<<", ">>" },
                                             { "+", "-" },
                                             { "*", "/", "%" } };
    for (unsigned level = 0; level < LENGTH(levels); level++)
        for (unsigned i = 0; i < 4 && levels[level][i]; i++)
            if (at(p, levels[level][i]))
                return level + 1;
    return 0;
}

static struct node *binary(struct parser *p, unsigned least)
{
    const size_t begin = here(p);
    struct node *node = unary(p);
    for (unsigned level; (level = precedence(p)) >= least;) {
        node = continued(p, OPERATOR, node, begin);
        ended(p, type_operator(p, add_child(p, node, binary(p, level + 1))));
    }
    return node;
}

static struct node *expression(struct parser *p)
{
    const size_t begin = here(p);
    struct node *node = binary(p, 1);
    if (!at(p, "?"))
        return node;
    node = continued(p, CHOICE, node, begin);
    add_child(p, node, expression(p));
    expect(p, ":");
    return ended(p, type_choice(p, add_child(p, node, expression(p))));
}

/* ---- Declarations ---- */

static bool at_qualifier(const struct parser *p)
{
    static const char *const words[] = { "const",  "volatile", "restrict", "static",   "inline",
                                         "kernel", "local",    "global",   "constant", "__attribute__" };
    for (size_t i = 0; i < LENGTH(words); i++)
        if (at(p, words[i]))
            return true;
    return false;
}

static bool at_declaration(const struct parser *p)
{
    return at_qualifier(p) || at(p, "struct") || at(p, "union") || number_type_named(p->token, p->length);
}

static enum space qualifiers(struct parser *p)
{
    enum space space = PRIVATE;
    while (at_qualifier(p)) {
        space = at(p, "local") ? LOCAL : at(p, "global") ? GLOBAL : at(p, "constant") ? CONSTANT : space;
        if (strcmp(take(p), "__attribute__") == 0)
            for (int i = 0; i < 5; i++) /* ((word)) */
                take(p);
    }
    return space;
}

static const struct type *base_type(struct parser *p)
{
    if (accept(p, "void"))
        return &void_type;
    const struct node *record = accept(p, "struct") || accept(p, "union") ? accept_name(p, RECORD) : NULL;
    if (record)
        return record->variable->type;
    const struct type *type = number_type_named(p->token, p->length);
    if (!type)
        parser_fail(p, "no such type");
    advance(p);
    if (type != &size_type)
        p->program->uses_scalar[type->scalar] = true;
    return type;
}

static const struct type *dimensions(struct parser *p, const struct type *element)
{
    if (!accept(p, "["))
        return element;
    const unsigned count = (unsigned)literal(p)->value;
    expect(p, "]");
    return array_type(p->arena, dimensions(p, element), count);
}

static struct node *declarator(struct parser *p)
{
    struct node *node = new_node(p, DECLARE, NULL, here(p));
    enum space space = qualifiers(p);
    const struct type *type = base_type(p);
    if (accept(p, "*")) {
        type = pointer_type(p->arena, type, space);
        space = qualifiers(p);
    }
    node->text = arena_copy(p->arena, p->program->source + node->begin, here(p) - node->begin);
    const char *name = take(p);
    node->variable = new_variable(p, name, dimensions(p, type), space);
    node->variable->is_const = strstr(node->text, "const") != NULL;
    return ended(p, node);
}

static struct node *initializer(struct parser *p, const struct type *type)
{
    struct node *list = new_node(p, LIST, type, here(p));
    if (!accept(p, "{"))
        return converted(p, expression(p), type);
    do {
        if (list->count == (type->kind == UNION ? 1 : type->count))
            parser_fail(p, "too many initializers");
        add_child(p, list,
                  initializer(p, type->kind == ARRAY ? type->element : type->members[list->count].type));
    } while (accept(p, ","));
    expect(p, "}");
    return ended(p, list);
}

static struct node *finish_declaration(struct parser *p, struct node *node)
{
    make_visible(p, node);
    if (accept(p, "="))
        add_child(p, node, initializer(p, node->variable->type));
    return ended(p, node);
}

/* ---- Statements ---- */

/* `a += b` and `a++` hold `a + b` and `a + 1`, which share the node of `a`. */
static struct node *compound_value(struct parser *p, struct node *assignment)
{
    struct node *object = assignment->children[0], *right, *value = new_node(p, OPERATOR, NULL, p->taken);
    const size_t length = strlen(assignment->text);
    if (assignment->text[length - 1] == '=') {
        right = expression(p);
    } else {
        right = new_node(p, LITERAL, number_type(I32, 1), p->taken);
        right->text = "1";
        right->value = 1;
    }
    value->text = arena_copy(p->arena, assignment->text, length - 1);
    if (!operation_find(value->text, 2))
        parser_fail(p, "no such assignment");
    type_operator(p, add_child(p, add_child(p, value, object), right));
    add_child(p, assignment, converted(p, value, object->type));
    return right;
}

static struct node *simple_statement(struct parser *p)
{
    const size_t begin = here(p);
    if (at(p, ";") || at(p, ")"))
        return new_node(p, EMPTY, NULL, p->taken);
    if (at_declaration(p))
        return finish_declaration(p, declarator(p));
    struct node *first = unary(p);
    if (first->kind >= VSTORE)
        return add_child(p, new_node(p, EVALUATE, NULL, begin), first);
    if (!is_object(first) || first->type->kind == ARRAY)
        parser_fail(p, "this cannot be assigned");
    struct node *node = continued(p, ASSIGN, first, begin);
    const bool plain = strcmp(node->text, "=") == 0;
    return ended(
        p, add_child(p, node, plain ? converted(p, expression(p), first->type) : compound_value(p, node)));
}

static void add_statement(struct parser *p, struct node *block)
{
    struct node *node = statement(p);
    if (node->kind != EMPTY)
        add_child(p, block, node);
}

/* A single statement becomes a block too. */
static struct node *block(struct parser *p)
{
    struct node *node = new_node(p, BLOCK, NULL, here(p));
    const unsigned outer = open_scope(p);
    if (!accept(p, "{"))
        add_statement(p, node);
    else
        while (!accept(p, "}"))
            add_statement(p, node);
    close_scope(p, outer);
    return ended(p, node);
}

static struct node *condition(struct parser *p)
{
    expect(p, "(");
    struct node *node = as_condition(p, expression(p));
    expect(p, ")");
    return node;
}

static void loop(struct parser *p, struct node *node)
{
    struct node *empty = new_node(p, EMPTY, NULL, p->taken), *parts[4] = { empty, NULL, empty, NULL };
    const unsigned outer = open_scope(p);
    node->kind = at(p, "for") ? FOR : at(p, "do") ? DO : WHILE;
    expect(p, node->kind == FOR ? "for" : node->kind == DO ? "do" : "while");
    if (node->kind == FOR) {
        expect(p, "(");
        parts[0] = simple_statement(p);
        expect(p, ";");
        parts[1] = as_condition(p, expression(p));
        expect(p, ";");
        parts[2] = simple_statement(p);
        expect(p, ")");
    } else if (node->kind == WHILE) {
        parts[1] = condition(p);
    }
    p->loops++;
    parts[3] = block(p);
    p->loops--;
    if (node->kind == DO) {
        expect(p, "while");
        parts[1] = condition(p);
        expect(p, ";");
    }
    close_scope(p, outer);
    for (int i = 0; i < 4; i++)
        add_child(p, node, parts[i]);
}

/* Labels stand only directly in a switch, and declarations do not. */
static struct node *switch_body(struct parser *p)
{
    struct node *body = new_node(p, BLOCK, NULL, here(p));
    expect(p, "{");
    p->switches++;
    while (!accept(p, "}")) {
        struct node *label = new_node(p, LABEL, NULL, here(p));
        if (at_declaration(p))
            parser_fail(p, "a declaration in a switch");
        if (!at(p, "case") && !at(p, "default")) {
            add_statement(p, body);
            continue;
        }
        label->value = *take(p) == 'c' ? literal(p)->value : UINT64_MAX;
        expect(p, ":");
        add_child(p, body, ended(p, label));
    }
    p->switches--;
    return ended(p, body);
}

static void jump(struct parser *p, struct node *node)
{
    node->text = take(p);
    node->kind = *node->text == 'b' ? BREAK : *node->text == 'c' ? CONTINUE : RETURN;
    if (node->kind != RETURN && !p->loops && !(node->kind == BREAK && p->switches))
        parser_fail(p, "there is nothing to leave");
    if (node->kind == RETURN && p->function->variable->type != &void_type)
        add_child(p, node, converted(p, expression(p), p->function->variable->type));
    expect(p, ";");
}

static struct node *statement(struct parser *p)
{
    if (at(p, "{"))
        return block(p);
    struct node *node = new_node(p, IF, NULL, here(p));
    if (*p->token == '#' || at(p, "for") || at(p, "while") || at(p, "do")) {
        node->text = *p->token == '#' ? take(p) : "";
        loop(p, node);
    } else if (accept(p, "if")) {
        add_child(p, node, condition(p));
        add_child(p, node, block(p));
        if (accept(p, "else"))
            add_child(p, node, block(p));
    } else if (accept(p, "switch")) {
        node->kind = SWITCH;
        add_child(p, node, condition(p));
        add_child(p, node, switch_body(p));
    } else if (at(p, "break") || at(p, "continue") || at(p, "return")) {
        jump(p, node);
    } else {
        node = simple_statement(p);
        expect(p, ";");
    }
    return ended(p, node);
}

/* ---- Program scope ---- */

/* A store to one member of a union leaves any further bytes unspecified, so all must be of one size. */
static struct node *record(struct parser *p)
{
    struct node *node = new_node(p, RECORD, NULL, here(p));
    struct type *type = arena_allocate(p->arena, sizeof *type);
    const char *keyword = take(p), *name = take(p);
    type->kind = *keyword == 's' ? STRUCT : UNION;
    type->name = arena_format(p->arena, "%s %s", keyword, name);
    expect(p, "{");
    do {
        struct node *member = declarator(p);
        const struct type *own = member->variable->type;
        if (type->count == MAX_MEMBERS || own->kind == POINTER ||
            (type->kind == UNION && (!is_dense(own) || (type->count && own->size != type->size))))
            parser_fail(p, "such a member is not supported");
        type_add_member(type, member->variable->name, own);
        expect(p, ";");
        add_child(p, node, ended(p, member));
    } while (!accept(p, "}"));
    expect(p, ";");
    node->variable = new_variable(p, name, type, PRIVATE);
    make_visible(p, node);
    return ended(p, node);
}

static void bind_input(struct parser *p, struct variable *parameter)
{
    const struct setup *setup = &p->program->setup;
    const struct type *type = parameter->type;
    for (unsigned i = 0; i < setup->input_count; i++)
        if (strcmp(setup->inputs[i].name, parameter->name) == 0)
            parameter->input = &setup->inputs[i];
    if (!parameter->input || parameter->input->size < (type->element ? type->element : type)->size ||
        !parameter->input->bytes != (type->space == LOCAL))
        parser_fail(p, "the parameter has no fitting argument");
    if (type->element)
        parameter->buffer = new_variable(
            p, parameter->name,
            array_type(p->arena, type->element, parameter->input->size / type->element->size), type->space);
}

static void function(struct parser *p, struct node *node)
{
    const bool is_kernel = strncmp(node->text, "kernel", 6) == 0;
    node->kind = FUNCTION;
    node->variable->function = ++p->functions;
    p->function = node;
    const unsigned outer = open_scope(p);
    for (accept(p, "void"); !accept(p, ")"); accept(p, ",")) {
        if (node->count == MAX_PARAMETERS)
            parser_fail(p, "too many parameters");
        struct node *parameter = declarator(p);
        make_visible(p, parameter);
        add_child(p, node, parameter);
        if (is_kernel)
            bind_input(p, parameter->variable);
    }
    add_child(p, node, block(p));
    close_scope(p, outer);
    if (is_kernel)
        p->program->kernel = node;
    else
        make_visible(p, node);
}

static bool at_record(const struct parser *p)
{
    return (at(p, "struct") || at(p, "union")) && p->token[strcspn(p->token, "{(=;")] == '{';
}

static bool unit(struct parser *p)
{
    if (setjmp(p->failed))
        return false;
    advance(p);
    struct node *all = p->program->unit = new_node(p, UNIT, NULL, 0);
    while (p->length) {
        if (accept(p, ";"))
            continue;
        struct node *node = at_record(p) ? record(p) : declarator(p);
        if (node->kind == DECLARE && accept(p, "(")) {
            function(p, node);
        } else if (node->kind == DECLARE) {
            if (!finish_declaration(p, node)->count || node->variable->space != CONSTANT)
                parser_fail(p, "only constants stand at program scope");
            expect(p, ";");
        }
        add_child(p, all, ended(p, node));
    }
    if (!p->program->kernel)
        parser_fail(p, "there is no kernel");
    return true;
}

struct program *program_parse(const char *source, const struct setup *setup, char *error)
{
    struct program *program = calloc(1, sizeof *program);
    if (!program)
        abort();
    struct arena *arena = &program->arena;
    program->source = arena_copy(arena, source, strlen(source));
    program->setup = *setup;
    for (struct input *input = program->setup.inputs; input < program->setup.inputs + setup->input_count;
         input++) {
        input->name = arena_copy(arena, input->name, strlen(input->name));
        input->bytes = input->bytes ? arena_copy(arena, input->bytes, input->size) : NULL;
    }
    if (unit(&(struct parser){ program, arena, program->source, .error = error }))
        return program;
    program_free(program);
    return NULL;
}
