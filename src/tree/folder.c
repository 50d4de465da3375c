#include "tree/folder.h"

#include "base/limits.h"
#include "tree/source.h"
#include "tree/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* The listing keeps open the folders of this many levels, and below them one in this many. */
    HELD_LEVELS = 32,
    PIECE_BYTES = 64 * 1024,
};

struct open_folder {
    const struct node *node;
    int fd;
};

/* The names of its nodes are followed by a NUL. */
struct folder_source {
    struct source source;
    struct arena *arena;
    struct open_folder top;
    struct open_folder recent; /* where the last file was, as the next is often beside it */
};

static void close_keeping_errno(int fd)
{
    int error = errno;
    close(fd);
    errno = error;
}

/* Opens a folder at any depth below an open one. Recurses at most LIMIT_FOLDER_DEPTH deep. */
static int open_below(struct open_folder above, const struct node *folder)
{
    if (folder->parent == above.node)
        return system_open_folder(above.fd, folder->name.ptr);
    int parent_fd = open_below(above, folder->parent);
    if (parent_fd < 0)
        return -1;
    int fd = system_open_folder(parent_fd, folder->name.ptr);
    close_keeping_errno(parent_fd);
    return fd;
}

static void close_recent(struct source *source)
{
    struct folder_source *self = (struct folder_source *)source;
    if (self->recent.node)
        close(self->recent.fd);
    self->recent.node = NULL;
}

/* The descriptor stays the source's. On failure: -1, and errno. */
static int parent_fd_of(struct folder_source *self, const struct node *node)
{
    if (node->parent == self->top.node)
        return self->top.fd;
    if (node->parent == self->recent.node)
        return self->recent.fd;
    close_recent(&self->source);
    int fd = open_below(self->top, node->parent);
    if (fd >= 0)
        self->recent = (struct open_folder){node->parent, fd};
    return fd;
}

static struct problem open_file(int *fd, struct source *source, const struct node *node)
{
    struct folder_source *self = (struct folder_source *)source;
    *fd = -1;
    int parent_fd = parent_fd_of(self, node);
    if (parent_fd < 0)
        return system_problem(self->arena, errno);
    return system_open_file(fd, self->arena, parent_fd, node->name.ptr);
}

static struct problem read_link(struct folder_source *self, const struct node *node,
                                content_sink *sink, void *payload)
{
    char text[LIMIT_LINK_BYTES];
    int parent_fd = parent_fd_of(self, node);
    ssize_t len = parent_fd < 0 ? -1 : readlinkat(parent_fd, node->name.ptr, text, sizeof text);
    if (len < 0)
        return system_problem(self->arena, errno);
    sink((struct str){text, (size_t)len}, payload);
    return NO_PROBLEM;
}

/* The first piece is small, because many readers want only the first bytes of a file. */
static int stream(int fd, content_sink *sink, void *payload)
{
    char piece[PIECE_BYTES];
    for (size_t wanted = sizeof piece / 16;; wanted = sizeof piece) {
        ssize_t len = read(fd, piece, wanted);
        if (len < 0 && errno != EINTR)
            return errno;
        if (len == 0 || (len > 0 && !sink((struct str){piece, (size_t)len}, payload)))
            return 0;
    }
}

static struct problem read_node(struct source *source, const struct node *node, content_sink *sink,
                                void *payload)
{
    struct folder_source *self = (struct folder_source *)source;
    if (node->kind == NODE_LINK)
        return read_link(self, node, sink, payload);
    int fd = -1;
    struct problem problem = open_file(&fd, source, node);
    if (problem.cause)
        return problem;
    int error = stream(fd, sink, payload);
    close(fd);
    return error ? system_problem(self->arena, error) : NO_PROBLEM;
}

static struct problem file_details(struct node_details *details, struct source *source,
                                   const struct node *node)
{
    struct folder_source *self = (struct folder_source *)source;
    struct stat status;
    int parent_fd = parent_fd_of(self, node);
    if (parent_fd < 0 || fstatat(parent_fd, node->name.ptr, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return system_problem(self->arena, errno);
    details->size = (uint64_t)status.st_size;
    details->executable = (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
    return NO_PROBLEM;
}

struct listing {
    struct folder_source *self;
    struct node *folder;
};

static bool add_name(struct str name, enum node_kind kind, void *payload)
{
    struct listing *listing = payload;
    struct source *source = &listing->self->source;
    return tree_add_child(source, listing->folder, str_copy(listing->self->arena, name), kind, 0) ||
           !tree_is_full(source->tree);
}

/* Lists one folder, and returns it open or -1. */
static int list_names(struct folder_source *self, struct open_folder above, struct node *folder)
{
    int fd = folder == above.node ? system_open_folder(above.fd, ".") : open_below(above, folder);
    int error = fd < 0 ? errno : system_list(fd, add_name, &(struct listing){self, folder});
    if (error)
        tree_add_gap(self->source.tree, folder, system_problem(self->arena, error));
    return fd;
}

/* Recurses at most LIMIT_FOLDER_DEPTH deep. */
static void list_below(struct folder_source *self, struct open_folder above, struct node *folder,
                       size_t depth)
{
    int fd = list_names(self, above, folder);
    if (fd < 0)
        return;
    bool is_held = depth < HELD_LEVELS || depth % HELD_LEVELS == 0;
    if (is_held)
        above = (struct open_folder){folder, fd};
    else
        close(fd);
    for (struct node *child = folder->first_child; child; child = child->next_sibling)
        if (child->kind == NODE_FOLDER && child->source == &self->source)
            list_below(self, above, child, depth + 1);
    if (is_held)
        close(fd);
}

void folder_list(struct tree *tree, struct node *top, int fd)
{
    static const struct source_methods methods = {read_node, file_details, open_file, close_recent};
    struct folder_source *self = ARENA_NEW(tree_arena(tree), struct folder_source);
    tree_add_source(tree, &self->source, &methods);
    self->arena = tree_arena(tree);
    self->top = (struct open_folder){top, fd};
    list_below(self, self->top, top, 0);
}
