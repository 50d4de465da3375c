#include "tree/archive/kind.h"

#include "tree/archive/compression.h"
#include "tree/archive/decoder.h"
#include "tree/archive/tar_block.h"

static bool is_7z(struct str head)
{
    return str_starts(head, S("7z\xbc\xaf\x27\x1c"));
}

/* RAR, cabinet, xar, cpio, lzip, LZ4 and compress. */
static bool is_other_archive(struct str head)
{
    const struct str magics[] = {S("Rar!\x1a\x07"), S("MSCF"), S("xar!"),
                                 S("07070"),        S("LZIP"), S("\x04\x22\x4d\x18"),
                                 S("\x1f\x9d")};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (str_starts(head, magics[i]))
            return true;
    return false;
}

bool kind_is_apple_double(struct str head)
{
    return str_starts(head, S("\0\5\x16\7"));
}

static struct problem unsupported(void)
{
    return (struct problem){CAUSE_UNSUPPORTED, S("is a kind of archive that is not read")};
}

static void detect_compressed(struct kinds *kinds, const struct bytes *bytes, struct arena *scratch)
{
    struct collector collector = {{.arena = scratch}, TAR_BLOCK_BYTES};
    kinds->problem = decoder_read_first(bytes, FORMAT_COMPRESSED, 0, collector_add, &collector);

    struct str head = buf_str(&collector.content);
    kinds->compressed_tar = tar_is_header(head);
    if (str_starts(head, S(ZIP_LOCAL_MAGIC)) || is_7z(head) || is_other_archive(head) ||
        compression_of(head))
        kinds->problem = unsupported();
    kinds->is_lookalike = !kinds->compressed_tar;
}

struct kinds kind_detect(const struct bytes *bytes)
{
    struct arena scratch = {0};
    struct window window = {bytes, .held.arena = &scratch};
    struct str head = window_at(&window, 0, TAR_BLOCK_BYTES);
    struct kinds kinds = {
        .zip = str_starts(head, S(ZIP_LOCAL_MAGIC)),
        .tar = tar_is_header(head),
        .seven_zip = is_7z(head),
        .is_lookalike = !head.len || kind_is_apple_double(head) ||
                        str_starts(head, S("version https://git-lfs.")),
    };
    if (compression_of(head))
        detect_compressed(&kinds, bytes, &scratch);
    else if (!kinds.tar && is_other_archive(head))
        kinds.problem = unsupported();

    kinds.has_directory = zip_find_directory(&kinds.directory, &window);
    kinds.zip |= kinds.has_directory;
    if (window.problem.cause)
        kinds.problem = window.problem;
    arena_release(&scratch);
    return kinds;
}

bool kind_is_readable(const struct kinds *kinds)
{
    return kinds->zip || kinds->tar || kinds->compressed_tar || kinds->seven_zip;
}
