#include "probe/active/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

int64_t wire_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t wire_deadline(unsigned seconds)
{
    return wire_now() + (int64_t)seconds * 1000;
}

static int wait_for(int fd, short events, int64_t deadline)
{
    for (int64_t left; (left = deadline - wire_now()) > 0;) {
        int ready = poll(&(struct pollfd){.fd = fd, .events = events}, 1, (int)left);
        if (ready > 0)
            return 0;
        if (ready < 0 && errno != EINTR)
            return errno;
    }
    return ETIMEDOUT;
}

static int finish_connecting(int fd, int64_t deadline)
{
    int error = wait_for(fd, POLLOUT, deadline);
    socklen_t size = sizeof error;
    if (!error && getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size) != 0)
        return errno;
    return error;
}

/* Passes on a new socket, or -1 and errno. macOS cannot set these flags while it makes one. */
static int set_flags(int fd)
{
    if (fd < 0 || (fcntl(fd, F_SETFL, O_NONBLOCK) == 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0))
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

int wire_connect(int *fd, const union address *address, int type, int64_t deadline)
{
    *fd = set_flags(socket(address->any.sa_family, type, 0));
    if (*fd < 0)
        return errno;
    int error = connect(*fd, &address->any, address_size(address)) == 0 ? 0 : errno;
    if (error == EINPROGRESS)
        error = finish_connecting(*fd, deadline);
    if (error)
        close(*fd);
    return error;
}

int wire_listen(int *fd, const union address *address, int type)
{
    *fd = set_flags(socket(address->any.sa_family, type, 0));
    if (*fd < 0)
        return errno;
    /* Not for datagrams, where it would let a second canary take the first one's queries. */
    int reuse = type == SOCK_STREAM;
    if (setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
        bind(*fd, &address->any, address_size(address)) == 0 &&
        (type != SOCK_STREAM || listen(*fd, SOMAXCONN) == 0))
        return 0;
    int error = errno;
    close(*fd);
    return error;
}

int wire_accept(int *fd, union address *peer, int listener)
{
    socklen_t size = sizeof *peer;
    *fd = set_flags(accept(listener, &peer->any, &size));
    return *fd < 0 ? errno : 0;
}

int wire_send(int fd, struct str message)
{
    ssize_t sent = send(fd, message.ptr, message.len, MSG_NOSIGNAL);
    if (sent < 0)
        return errno;
    return (size_t)sent == message.len ? 0 : EMSGSIZE;
}

int wire_receive(size_t *count, int fd, char *room, size_t size, int64_t deadline)
{
    int error;
    while (!(error = wait_for(fd, POLLIN, deadline))) {
        ssize_t received = recv(fd, room, size, 0);
        if (received >= 0) {
            *count = (size_t)received;
            return 0;
        }
        if (errno != EAGAIN && errno != EINTR)
            return errno;
    }
    return error;
}
