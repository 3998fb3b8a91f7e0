#include "ctl/client.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli.h"
#include "runtime/sockets.h"

enum {
    MAX_REPLY_BYTES = 16 << 20,
    RETRY_US = 20000
};

static uint64_t deadline_after(double seconds)
{
    return fips_now_ns() + (uint64_t)(seconds * FIPS_SECOND);
}

static void complain_of_silence(uint32_t pid, double timeout_s)
{
    complain("process %" PRIu32 " did not answer within %g s, so nothing was done. It answers "
             "between frames: is it loading, hidden or stopped?",
             pid, timeout_s);
}

bool client_ask(struct client *client, uint32_t pid, const char *request, double timeout_s)
{
    char folder[PATH_MAX];
    fips_sockets_folder(folder);
    pid = run_find(folder, pid);
    *client = (struct client){.fd = -1, .pid = pid};
    if (!pid)
        return false;
    uint64_t deadline_ns = deadline_after(timeout_s);
    while ((client->fd = fips_socket_connect(folder, pid)) < 0 && errno == EAGAIN) {
        if (fips_now_ns() >= deadline_ns) {
            complain_of_silence(pid, timeout_s);
            return false;
        }
        usleep(RETRY_US);
    }
    struct ucred peer = {0};
    if (client->fd >= 0 && !fips_socket_peer(client->fd, &peer)) {
        complain("process %" PRIu32 " belongs to another user", pid);
        return false;
    }
    /* In a PID namespace, the pid in the socket's name is not the one that we see. */
    if (peer.pid > 0)
        client->pid = (uint32_t)peer.pid;
    char *line = format_string("%s\n", request);
    bool sent = client->fd >= 0 &&
                send(client->fd, line, strlen(line), MSG_NOSIGNAL) == (ssize_t)strlen(line);
    if (!sent)
        complain("cannot reach process %" PRIu32 ": %s", pid, strerror(errno));
    free(line);
    return sent;
}

bool client_receive(struct client *client)
{
    char bytes[4096];
    while (!client->is_done) {
        ssize_t count = recv(client->fd, bytes, sizeof bytes, MSG_PEEK);
        if (count < 0 && errno == EAGAIN)
            break;
        const char *newline = count > 0 ? memchr(bytes, '\n', (size_t)count) : NULL;
        if (count > 0)
            count = recv(client->fd, bytes, (size_t)(newline ? newline + 1 - bytes : count), 0);
        if (count > 0)
            fips_text_bytes(&client->reply, bytes, (size_t)count);
        client->is_done = newline || count <= 0 || client->reply.length > MAX_REPLY_BYTES;
    }
    return client->is_done;
}

static bool receive_within(struct client *client, double timeout_s)
{
    uint64_t deadline_ns = deadline_after(timeout_s);
    for (uint64_t now_ns; !client_receive(client) && (now_ns = fips_now_ns()) < deadline_ns;)
        poll(&(struct pollfd){.fd = client->fd, .events = POLLIN}, 1,
             (int)((deadline_ns - now_ns) / FIPS_MS + 1));
    return client->is_done;
}

bool client_await(struct client *client, double timeout_s)
{
    if (receive_within(client, timeout_s) ||
        (client->reply.length && receive_within(client, timeout_s)))
        return true;
    /* Withdraw the request: the program acts only after sending the reply's first byte, and that
     * send now fails.
     */
    shutdown(client->fd, SHUT_RD);
    client_receive(client);
    if (!client->reply.length)
        complain_of_silence(client->pid, timeout_s);
    return client->reply.length;
}

json_t *client_acknowledgement(const struct client *client)
{
    json_t *reply = json_loadb(fips_text_string(&client->reply), client->reply.length, 0, NULL);
    if (json_is_true(json_object_get(reply, "ok")))
        return reply;
    const char *error = json_string_value(json_object_get(reply, "error"));
    if (error)
        complain("%s", error);
    else if (!client->reply.length)
        complain("process %" PRIu32 " ended or hung up without answering; nothing was done",
                 client->pid);
    else
        complain("process %" PRIu32 " took the request, but its answer is cut short or garbled",
                 client->pid);
    json_decref(reply);
    return NULL;
}

void client_close(struct client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    fips_text_free(&client->reply);
}
