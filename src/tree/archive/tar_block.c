#include "tree/archive/tar_block.h"

enum {
    SUM_START = 148,
    SUM_END = 156
};

/* Old tars have no magic bytes, so the header's checksum tells. Some sum signed bytes. */
bool tar_is_header(struct str block)
{
    if (block.len < TAR_BLOCK_BYTES)
        return false;
    long sum = 0, signed_sum = 0, recorded = 0;
    for (size_t i = 0; i < TAR_BLOCK_BYTES; i++) {
        int byte = i >= SUM_START && i < SUM_END ? ' ' : (unsigned char)block.ptr[i];
        sum += byte;
        signed_sum += byte < 0x80 ? byte : byte - 0x100;
    }
    struct str digits = str_trim(str_slice(block, SUM_START, SUM_END));
    for (size_t i = 0; char_is_digit(str_at(digits, i)); i++)
        recorded = recorded * 8 + (digits.ptr[i] - '0');
    return recorded && (recorded == sum || recorded == signed_sum);
}
