#include "probe/active/record.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define READABLE_BY_ALL 0644

int active_create_file(const char *path, struct str content)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, READABLE_BY_ALL);
    if (fd < 0)
        return errno;
    /* Whoever is meant to find it may run as another user. Some volumes have no modes, which is as
     * good. */
    (void)fchmod(fd, READABLE_BY_ALL);
    int error = file_write_fd(fd, content);
    if (close(fd) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    return error;
}

void active_record(struct audit *audit, enum route route, struct str did, struct observation seen)
{
    audit_add(audit, (struct evidence){route, seen.shows, BASIS_ACTIVE, did, seen.result});
}
