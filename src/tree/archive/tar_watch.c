#include "tree/archive/tar_watch.h"

#include "base/limits.h"
#include "base/path.h"

#include <string.h>

enum {
    SIZE_START = 124,
    SIZE_END = 136,
    TYPE_OFFSET = 156,
    MAGIC_OFFSET = 257,
    PREFIX_OFFSET = 345,
    HEADER_HAS_MAP_OFFSET = 482,
    MAP_GOES_ON_OFFSET = 504
};

static bool has_only(struct str text, struct str bytes)
{
    for (size_t i = 0; i < text.len; i++)
        if (str_find_byte(bytes, text.ptr[i]) == STR_NONE)
            return false;
    return true;
}

/* Octal, or binary after a byte 0x80. Each extractor forgives other spellings in its own way. */
static bool read_size(uint64_t *size, struct str header)
{
    struct str field = str_slice(header, SIZE_START, SIZE_END);
    *size = 0;
    if (str_take(&field, S("\x80\0\0\0\0"))) {
        for (size_t i = 0; i < field.len; i++)
            *size = *size << 8 | (unsigned char)field.ptr[i];
        return true;
    }
    while (str_take(&field, S(" ")))
        continue;
    for (; char_in(str_at(field, 0), "01234567"); field = str_skip(field, 1))
        *size = *size * 8 + (uint64_t)(field.ptr[0] - '0');
    return has_only(field, S(" \0"));
}

/* Python puts the prefix before the name in any header, and others only in a POSIX one. GNU tar
 * keeps a time there. */
static bool has_stray_prefix(struct str header)
{
    struct str prefix = str_skip(header, PREFIX_OFFSET);
    return !str_starts(str_skip(header, MAGIC_OFFSET), S("ustar\0")) &&
           !has_only(str_head(prefix, str_find_byte(prefix, '\0')), S("01234567 "));
}

static uint64_t padded(uint64_t size)
{
    return (size + TAR_BLOCK_BYTES - 1) / TAR_BLOCK_BYTES * TAR_BLOCK_BYTES;
}

/* A record is "LENGTH KEY=VALUE\n", and its length counts all of it. */
static bool take_record(struct str *key, struct str *value, struct str *rest)
{
    struct str digits, body;
    uint64_t length = 0;
    if (!str_cut(&digits, &body, *rest, ' ') || !str_to_number(&length, digits) ||
        length > rest->len || length < digits.len + 2 || rest->ptr[length - 1] != '\n')
        return false;
    body = str_slice(*rest, digits.len + 1, (size_t)length - 1);
    *rest = str_skip(*rest, (size_t)length);
    return str_cut(key, value, body, '=');
}

/* False for a record that extractors do not all obey alike. */
static bool note_record(struct tar_extensions *extensions, struct str key, struct str value)
{
    if (str_is(key, "size")) {
        extensions->has_size = true;
        return str_to_number(&extensions->size, value) && extensions->size <= INT64_MAX;
    }
    if (str_is(key, "path")) {
        extensions->names++;
        extensions->has_stand_in_name =
            str_starts(path_name(path_folder(value)), S("GNUSparseFile."));
    } else if (str_is(key, "GNU.sparse.name")) {
        extensions->names++;
        extensions->has_sparse_name = true;
    }
    extensions->links += str_is(key, "linkpath");
    extensions->is_sparse |= str_starts(key, S("GNU.sparse."));
    return !str_is(key, "SCHILY.realsize") && !str_is(key, "SUN.holesdata");
}

/* GNU tar and Python apply a global header to every later entry, and libarchive to none. */
static void read_records(struct tar_watch *watch)
{
    struct tar_extensions global = {0};
    struct tar_extensions *extensions = watch->pax_type == 'g' ? &global : &watch->extensions;
    struct str rest = str_head(buf_str(&watch->records), watch->records_size);
    for (struct str key, value; rest.len && !watch->is_ambiguous;)
        watch->is_ambiguous =
            !take_record(&key, &value, &rest) || !note_record(extensions, key, value);
    watch->is_ambiguous |= global.names || global.links || global.has_size || global.is_sparse;
    watch->pax_type = '\0';
}

static void begin_records(struct tar_watch *watch, char type, uint64_t size)
{
    watch->extensions.pax_headers += type != 'g';
    watch->is_ambiguous |= size > LIMIT_FILE_BYTES;
    watch->pax_type = (char)(size ? type : '\0');
    watch->records_size = (size_t)size;
    watch->records.arena = &watch->arena;
    watch->records.len = 0;
}

/* Extractors differ on which of two wins. A sparse file's second name is for those that cannot
 * read it. */
static bool says_twice(const struct tar_extensions *extensions)
{
    unsigned usual_names = extensions->has_sparse_name && extensions->has_stand_in_name ? 2 : 1;
    return extensions->pax_headers > 1 || extensions->links > 1 || extensions->names > usual_names;
}

static void add_entry(struct tar_watch *watch, struct str header, uint64_t size)
{
    struct tar_extensions extensions = watch->extensions;
    char type = header.ptr[TYPE_OFFSET];
    if (extensions.has_size)
        size = extensions.size;
    /* Links, devices, folders and FIFOs have no content, whatever their size says. */
    if (char_in(type, "123456"))
        size = 0;
    watch->is_ambiguous |= says_twice(&extensions) || (type != 'S' && has_stray_prefix(header));
    VEC_PUSH(&watch->arena, &watch->entries,
             (struct tar_entry){watch->entry_start, size, extensions.is_sparse || type == 'S'});
    watch->extensions = (struct tar_extensions){0};
    watch->is_in_sparse_map = type == 'S' && header.ptr[HEADER_HAS_MAP_OFFSET];
    watch->data_left = padded(size);
    watch->entry_start = watch->position + watch->data_left;
}

static void read_header(struct tar_watch *watch, struct str header)
{
    uint64_t size = 0;
    char type = header.ptr[TYPE_OFFSET];
    watch->is_ambiguous |= !tar_is_header(header) || !read_size(&size, header);
    watch->data_left = padded(size);
    if (char_in(type, "xXg"))
        begin_records(watch, type, size);
    else if (type == 'L')
        watch->extensions.names++;
    else if (type == 'K')
        watch->extensions.links++;
    else if (type == 'V') /* a volume's label, to which others give the extensions before it */
        watch->is_ambiguous |= size || watch->extensions.pax_headers || watch->extensions.names;
    else
        add_entry(watch, header, size);
}

static void read_block(struct tar_watch *watch)
{
    static const char zeros[TAR_BLOCK_BYTES];
    if (watch->is_in_sparse_map) {
        watch->is_in_sparse_map = watch->block[MAP_GOES_ON_OFFSET] != '\0';
        watch->entry_start += TAR_BLOCK_BYTES;
    } else if (memcmp(watch->block, zeros, sizeof zeros) != 0) {
        read_header(watch, (struct str){watch->block, TAR_BLOCK_BYTES});
    }
}

static size_t add_to_block(struct tar_watch *watch, struct str piece)
{
    piece = str_head(piece, TAR_BLOCK_BYTES - watch->filled);
    memcpy(watch->block + watch->filled, piece.ptr, piece.len);
    watch->position += piece.len;
    watch->filled = (watch->filled + piece.len) % TAR_BLOCK_BYTES;
    if (!watch->filled)
        read_block(watch);
    return piece.len;
}

static uint64_t pass_data(struct tar_watch *watch, uint64_t most)
{
    uint64_t count = most < watch->data_left ? most : watch->data_left;
    watch->data_left -= count;
    watch->position += count;
    return count;
}

static size_t add_to_data(struct tar_watch *watch, struct str piece)
{
    piece = str_head(piece, (size_t)pass_data(watch, piece.len));
    if (watch->pax_type)
        buf_add(&watch->records, piece);
    if (watch->pax_type && !watch->data_left)
        read_records(watch);
    return piece.len;
}

void tar_watch_add(struct tar_watch *watch, struct str piece)
{
    while (piece.len && !watch->is_ambiguous) {
        bool is_data = watch->data_left && !watch->is_in_sparse_map;
        piece = str_skip(piece, is_data ? add_to_data(watch, piece) : add_to_block(watch, piece));
    }
}

uint64_t tar_watch_skip(struct tar_watch *watch, uint64_t count)
{
    if (watch->is_ambiguous)
        return count;
    return watch->pax_type || watch->is_in_sparse_map ? 0 : pass_data(watch, count);
}

bool tar_watch_confirm(struct tar_watch *watch, uint64_t start, uint64_t size)
{
    if (watch->taken == watch->entries.count) {
        watch->is_ambiguous = true;
        return false;
    }
    struct tar_entry entry = watch->entries.items[watch->taken++];
    if (watch->taken == watch->entries.count)
        watch->taken = watch->entries.count = 0;
    /* A sparse file has a size of its own, but one that seems empty would never be read. */
    watch->is_ambiguous |= start != entry.start || (entry.is_sparse ? !size : size != entry.size);
    return entry.is_sparse;
}

bool tar_watch_agrees(const struct tar_watch *watch, uint64_t end)
{
    return !watch->is_ambiguous && !watch->entries.count && watch->entry_start == end;
}

void tar_watch_close(struct tar_watch *watch)
{
    arena_release(&watch->arena);
}
