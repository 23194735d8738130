#include "harness/device/build_module.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

static uint32_t word_at(const void *data, size_t index)
{
    uint32_t word;
    memcpy(&word, (const char *)data + 4 * index, sizeof word);
    return word;
}

/* ---- LLVM bitcode (llvm.org/docs/BitCodeFormat.html) ---- */

#define BITCODE_MAGIC 0xDEC04342u
enum { ENTER_SUBBLOCK = 1, DEFINE_ABBREV = 2, UNABBREV_RECORD = 3 };
enum { MODULE_BLOCK = 8, IDENTIFICATION_BLOCK = 13 };

struct bits {
    const unsigned char *data;
    size_t position, end; /* zeros are read past the end */
};

static unsigned read_fixed(struct bits *bits, unsigned width)
{
    unsigned value = 0;
    for (unsigned i = 0; i < width && bits->position < bits->end; i++, bits->position++)
        value |= (bits->data[bits->position / 8] >> bits->position % 8 & 1u) << i;
    return value;
}

static unsigned read_variable(struct bits *bits, unsigned width)
{
    unsigned value = 0, more = 1u << (width - 1), chunk = more;
    for (unsigned shift = 0; (chunk & more) && shift < 32; shift += width - 1) {
        chunk = read_fixed(bits, width);
        value |= (chunk & (more - 1)) << shift;
    }
    return value;
}

/*
 * The block opens with an abbreviation for an array of 6-bit characters, and then the producer's name, like
 * "LLVM15.0.6". A name that has other characters is written without the abbreviation.
 */
static unsigned producer_version(struct bits bits, unsigned id_width)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    enum { ABBREVIATION_BITS = 5 + 9 + 4 + 4 }; /* its length, a literal, "array", "char6" */
    if (read_fixed(&bits, id_width) != DEFINE_ABBREV)
        return 0;
    bits.position += ABBREVIATION_BITS;
    bool abbreviated = read_fixed(&bits, id_width) != UNABBREV_RECORD;
    if (!abbreviated)
        read_variable(&bits, 6); /* the record's code */

    char name[16] = "";
    unsigned length = read_variable(&bits, 6);
    for (unsigned i = 0; i < length && i < sizeof name - 1; i++)
        name[i] = abbreviated ? alphabet[read_fixed(&bits, 6)] : (char)read_variable(&bits, 6);
    return starts_with(name, "LLVM") ? (unsigned)strtoul(name + 4, NULL, 10) : 0;
}

char *bitcode_inspect(const void *data, size_t size, unsigned *llvm_version)
{
    *llvm_version = 0;
    if (size == 0)
        return format_text("is empty");
    if (size < 4 || word_at(data, 0) != BITCODE_MAGIC)
        return format_text("is not LLVM bitcode");

    /* An outer block is a word with its kind and the width of its ids, its length in words, and its body. */
    bool has_module = false;
    for (size_t at = 1, words = size / 4; 4 * at < size;) {
        if (at + 2 > words || word_at(data, at + 1) > words - at - 2)
            return format_text("is truncated: the block at byte %zu does not fit in its %zu bytes", 4 * at,
                               size);
        uint32_t header = word_at(data, at), length = word_at(data, at + 1);
        if ((header & 3) != ENTER_SUBBLOCK)
            return format_text("is damaged: no block starts at byte %zu", 4 * at);
        unsigned kind = header >> 2 & 0xFF;
        struct bits body = { (const unsigned char *)data + 4 * (at + 2), 0, 32 * (size_t)MIN(length, 64) };
        if (kind == IDENTIFICATION_BLOCK)
            *llvm_version = producer_version(body, header >> 10 & 7);
        has_module |= kind == MODULE_BLOCK;
        at += 2 + length;
    }
    return has_module ? NULL : format_text("is truncated: its %zu bytes hold no module", size);
}

/* ---- SPIR-V ---- */

#define SPIRV_MAGIC 0x07230203u
enum { SPIRV_HEADER_WORDS = 5 };
enum { OP_MEMORY_MODEL = 14, OP_FUNCTION_END = 56, OP_DECORATE = 71 };
enum { PHYSICAL_32 = 1, PHYSICAL_64 = 2, MEMORY_MODEL_OPENCL = 2 };
enum { LINKAGE_ATTRIBUTES = 41, LINKAGE_IMPORT = 1 };

static void read_instruction(struct spirv_module *module, const char *at, unsigned opcode, unsigned words)
{
    if (opcode == OP_MEMORY_MODEL && words == 3 && word_at(at, 2) == MEMORY_MODEL_OPENCL)
        module->address_bits = word_at(at, 1) == PHYSICAL_64 ? 64 : word_at(at, 1) == PHYSICAL_32 ? 32 : 0;
    if (opcode != OP_DECORATE || words < 5 || word_at(at, 2) != LINKAGE_ATTRIBUTES)
        return;
    const char *name = at + 12;
    int length = 4 * ((int)words - 4);
    if (word_at(at, words - 1) != LINKAGE_IMPORT)
        words_add(&module->exports, "%.*s", length, name);
    else if (length < 16 || !starts_with(name, "__spirv_BuiltIn"))
        words_add(&module->imports, "%.*s", length, name);
}

char *spirv_inspect(const void *data, size_t size, struct spirv_module *module)
{
    *module = (struct spirv_module){ 0 };
    if (size == 0)
        return format_text("is empty");
    if (size < 4 || word_at(data, 0) != SPIRV_MAGIC)
        return format_text("is not SPIR-V");

    unsigned opcode = 0;
    for (size_t at = SPIRV_HEADER_WORDS; 4 * at < size;) {
        unsigned words = at < size / 4 ? word_at(data, at) >> 16 : 1;
        if (words == 0)
            return format_text("is damaged: the instruction at byte %zu has no length", 4 * at);
        if (at + words > size / 4)
            return format_text("is truncated: the instruction at byte %zu does not fit in its %zu bytes",
                               4 * at, size);
        opcode = word_at(data, at) & 0xFFFF;
        read_instruction(module, (const char *)data + 4 * at, opcode, words);
        at += words;
    }
    return opcode == OP_FUNCTION_END
               ? NULL
               : format_text("is truncated: its %zu bytes do not end with a function", size);
}

void spirv_module_free(struct spirv_module *module)
{
    words_free(&module->exports);
    words_free(&module->imports);
}

/* ---- PTX ---- */

/* The names after ".func" and an optional "(.param .b32 result)", where `ending` follows the parameters. */
static struct words ptx_functions(const char *ptx, char ending)
{
    static const char marker[] = ".func ";
    struct words names = { 0 };
    for (const char *at = strstr(ptx, marker); at; at = strstr(at, marker)) {
        at += strlen(marker);
        at += strspn(at, " ");
        if (*at == '(')
            at += strcspn(at, ")");
        at += strspn(at, ") ");
        if (at[strcspn(at, ";{")] == ending)
            words_add(&names, "%.*s", (int)strcspn(at, "(;{ \n"), at);
    }
    return names;
}

struct words ptx_undefined_functions(const char *ptx)
{
    struct words declared = ptx_functions(ptx, ';'), defined = ptx_functions(ptx, '{'), undefined = { 0 };
    words_sort(&defined);
    for (size_t i = 0; i < declared.count; i++)
        if (!words_contain(&defined, declared.items[i]))
            words_add(&undefined, "%s", declared.items[i]);
    words_free(&declared);
    words_free(&defined);
    return undefined;
}

char *symbols_describe(const struct words *symbols)
{
    enum { SHOWN = 12 };
    char *text = format_text("%s", "");
    for (size_t i = 0; i < MIN(symbols->count, SHOWN); i++) {
        const char *symbol = symbols->items[i], *separator = i ? ", " : "";
        char *name = NULL;
        size_t length = starts_with(symbol, "_Z") ? strtoul(symbol + 2, &name, 10) : 0;
        if (length && length <= strlen(name))
            append_text(&text, "%s%.*s (%s)", separator, (int)length, name, symbol);
        else
            append_text(&text, "%s%s", separator, symbol);
    }
    if (symbols->count > SHOWN)
        append_text(&text, " and %zu more", symbols->count - SHOWN);
    return text;
}
