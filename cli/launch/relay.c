#include "launch/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli.h"
#include "launch/thread.h"

enum {
    PAUSE_US = 10000,
    HEADER_BYTES = 4096, /* each new process reads the header, so it stays */
    FREED_AT_ONCE = 1 << 20
};

struct relay {
    int file, out; /* `out` is -1 once a write has failed */
    int error;     /* of that write */
    off_t copied, freed;
    pthread_t thread;
    atomic_bool stopping;
};

static void send_on(struct relay *relay, const char *bytes, size_t length)
{
    while (length && relay->out >= 0) {
        ssize_t written = write(relay->out, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = relay->out, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            relay->error = errno;
            complain("%scannot write standard output: %s; it gets no more",
                     relay->error == EPIPE ? "warning: " : "", strerror(relay->error));
            close(relay->out);
            relay->out = -1;
        }
    }
}

static void catch_up(struct relay *relay)
{
    char block[64 << 10];
    off_t end = lseek(relay->file, 0, SEEK_END);
    for (ssize_t length; relay->copied < end &&
                         (length = pread(relay->file, block, sizeof block, relay->copied)) > 0;) {
        send_on(relay, block, (size_t)length);
        relay->copied += length;
        if (relay->copied - relay->freed >= FREED_AT_ONCE) {
            fallocate(relay->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, relay->freed,
                      FREED_AT_ONCE);
            relay->freed += FREED_AT_ONCE;
        }
    }
}

static void *follow(void *data)
{
    struct relay *relay = data;
    for (; !relay->stopping; usleep(PAUSE_US))
        catch_up(relay);
    catch_up(relay);
    return NULL;
}

struct relay *relay_start(int file)
{
    struct relay *relay = must(calloc(1, sizeof *relay));
    relay->file = file;
    relay->freed = HEADER_BYTES;
    relay->out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    /* If stderr only holds the place of a closed one, the program finds both closed. */
    int flags = fcntl(STDERR_FILENO, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0;
    if (relay->out >= 0 && dup3(STDERR_FILENO, STDOUT_FILENO, flags) >= 0 &&
        thread_start(&relay->thread, follow, relay))
        return relay;
    complain("cannot write standard output: %s", strerror(errno));
    free(relay);
    return NULL;
}

bool relay_stop(struct relay *relay)
{
    if (!relay)
        return true;
    /* The last writes wait for the reader, and with the program gone, signals are ours to obey. */
    sigset_t ending, before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    while (sigtimedwait(&ending, NULL, &(struct timespec){0}) > 0)
        ;
    pthread_sigmask(SIG_UNBLOCK, &ending, &before);
    relay->stopping = true;
    pthread_join(relay->thread, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (flock(relay->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        complain("warning: a process outlives the program; standard output gets no more of it");
    /* NFS reports a full disk only now. */
    if (relay->out >= 0 && close(relay->out) != 0)
        complain("cannot write standard output: %s", strerror(relay->error = errno));
    bool is_delivered = !relay->error || relay->error == EPIPE;
    free(relay);
    return is_delivered;
}
