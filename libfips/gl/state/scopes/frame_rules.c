/* The formats are in DWARF 5, section 6.4, and in the Linux Standard Base, "Exception Frames". */
#include "gl/state/scopes/frame_rules.h"

#include <string.h>

enum {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_GNU_ARGS_SIZE = 0x2e,
    /* These have an operand in their low bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    OPERAND_MASK = 0x3f,

    MOST_REMEMBERED = 4
};

struct reader {
    const uint8_t *at;
    uintptr_t code_unit, return_column, position;
    intptr_t data_unit;
    struct fips_frame_rules rules, initial, remembered[MOST_REMEMBERED];
    unsigned depth;
};

static uintptr_t read_leb128(struct reader *reader, bool is_signed)
{
    enum {
        BITS = 8 * sizeof(uintptr_t)
    };
    uintptr_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *reader->at++;
        value |= shift < BITS ? (uintptr_t)(byte & 0x7f) << shift : 0;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < BITS ? value | UINTPTR_MAX << shift : value;
}

static uint32_t read_fixed(struct reader *reader, size_t size)
{
    uint32_t value = 0;
    memcpy(&value, reader->at, size); /* all our processors are little-endian */
    reader->at += size;
    return value;
}

static size_t pointer_size(uint8_t encoding)
{
    return encoding & 7 ? (size_t)1 << ((encoding & 7) - 1) : sizeof(void *);
}

static void save(struct reader *reader, uintptr_t column, bool is_signed)
{
    intptr_t offset = (intptr_t)read_leb128(reader, is_signed) * reader->data_unit;
    if (column == reader->return_column) {
        reader->rules.return_offset = offset;
        reader->rules.is_saved = true;
    }
}

static void reset(struct reader *reader, uintptr_t column, bool is_saved)
{
    if (column == reader->return_column) {
        reader->rules.return_offset = reader->initial.return_offset;
        reader->rules.is_saved = is_saved;
    }
}

/* False for an instruction that it does not know. */
static bool step(struct reader *reader)
{
    uint8_t code = *reader->at++, operand = code & OPERAND_MASK;
    switch (code > OPERAND_MASK ? code - operand : code) {
    case CFA_NOP:
        return true;
    case CFA_ADVANCE_LOC:
        reader->position += operand * reader->code_unit;
        return true;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        reader->position +=
            read_fixed(reader, (size_t)1 << (code - CFA_ADVANCE_LOC1)) * reader->code_unit;
        return true;
    case CFA_OFFSET:
        save(reader, operand, false);
        return true;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        save(reader, read_leb128(reader, false), code == CFA_OFFSET_EXTENDED_SF);
        return true;
    case CFA_RESTORE:
        reset(reader, operand, reader->initial.is_saved);
        return true;
    case CFA_RESTORE_EXTENDED:
    case CFA_UNDEFINED:
        reset(reader, read_leb128(reader, false),
              code != CFA_UNDEFINED && reader->initial.is_saved);
        return true;
    case CFA_REMEMBER_STATE:
        if (reader->depth == MOST_REMEMBERED)
            return false;
        reader->remembered[reader->depth++] = reader->rules;
        return true;
    case CFA_RESTORE_STATE:
        if (!reader->depth)
            return false;
        reader->rules = reader->remembered[--reader->depth];
        return true;
    case CFA_DEF_CFA:
        reader->rules.base = read_leb128(reader, false);
        reader->rules.offset = (intptr_t)read_leb128(reader, false);
        return true;
    case CFA_DEF_CFA_REGISTER:
        reader->rules.base = read_leb128(reader, false);
        return true;
    case CFA_DEF_CFA_OFFSET:
        reader->rules.offset = (intptr_t)read_leb128(reader, false);
        return true;
    case CFA_NEGATE_RA_STATE:
        reader->rules.is_signed ^= true;
        return true;
    case CFA_GNU_ARGS_SIZE:
        read_leb128(reader, false);
        return true;
    default:
        return false;
    }
}

static bool run(struct reader *reader, const uint8_t *end, uintptr_t position)
{
    while (reader->at < end && reader->position < position)
        if (!step(reader))
            return false;
    return true;
}

/* Reads the part that functions have in common. Returns the size of an FDE's addresses, or 0. */
static size_t read_cie(struct reader *reader)
{
    uint32_t length = read_fixed(reader, 4);
    const uint8_t *end = reader->at + length;
    const char *augmentation = (const char *)reader->at + 5; /* past the id and the version */
    if (*augmentation != 'z')
        return 0;
    reader->at = (const uint8_t *)augmentation + strlen(augmentation) + 1;
    reader->code_unit = read_leb128(reader, false);
    reader->data_unit = (intptr_t)read_leb128(reader, true);
    reader->return_column = read_leb128(reader, false);
    uintptr_t extra_bytes = read_leb128(reader, false);
    const uint8_t *extra = reader->at;
    size_t address_size = sizeof(void *);
    for (const char *letter = augmentation + 1; *letter; letter++) {
        if (*letter == 'R')
            address_size = pointer_size(*extra++);
        else if (*letter == 'P')
            extra += 1 + pointer_size(*extra);
        else if (*letter == 'L')
            extra++;
        else
            return 0;
    }
    reader->at += extra_bytes;
    return run(reader, end, UINTPTR_MAX) ? address_size : 0;
}

bool fips_frame_rules_read(const void *fde, uintptr_t position, struct fips_frame_rules *rules)
{
    struct reader reader = {.at = fde};
    uint32_t length = read_fixed(&reader, 4);
    const uint8_t *body = reader.at;
    reader.at = body - read_fixed(&(struct reader){.at = body}, 4);
    size_t address_size = read_cie(&reader);
    if (!address_size)
        return false;
    reader.initial = reader.rules;
    reader.at = body + 4 + 2 * address_size;
    uintptr_t extra_bytes = read_leb128(&reader, false);
    reader.at += extra_bytes;
    bool is_known = run(&reader, body + length, position);
    *rules = reader.rules;
    return is_known && rules->is_saved;
}
