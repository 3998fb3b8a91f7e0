#include "sinks/control/control.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/sockets.h"
#include "sinks/control/listener.h"
#include "sinks/control/requests.h"
#include "sinks/control/watchers.h"
#include "sinks/writer.h"

enum {
    MAX_CLIENTS = 16,
    ARRIVALS_PER_TURN = 16
};
static const uint64_t turn_ns = 10 * FIPS_MS, repair_ns = FIPS_SECOND;

/* It makes one request, and is closed once the reply is sent. */
struct client {
    struct fips_connection connection;
    struct fips_text request;
    uint64_t arrival;
    bool is_answered;
};

static struct client clients[MAX_CLIENTS];
static uint64_t arrivals, next_turn_ns, next_repair_ns;

static void dismiss(struct client *client)
{
    fips_connection_close(&client->connection);
    fips_text_free(&client->request);
    *client = (struct client){0};
}

/* Whether the request is as complete as it will get. */
static bool receive(struct client *client)
{
    char bytes[FIPS_MAX_REQUEST_BYTES + 1];
    struct fips_text *request = &client->request;
    if (!fips_channel_is_ours(&client->connection.channel)) {
        dismiss(client);
        return false;
    }
    ssize_t count =
        recv(client->connection.channel.fd, bytes, sizeof bytes - request->length, MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN)
        return false;
    const char *newline = count > 0 ? memchr(bytes, '\n', (size_t)count) : NULL;
    if (count > 0)
        fips_text_bytes(request, bytes, (size_t)(newline ? newline - bytes : count));
    if (count < 0 || request->failed || (!count && !request->length)) {
        dismiss(client);
        return false;
    }
    return newline || !count || request->length > FIPS_MAX_REQUEST_BYTES;
}

static void attend(struct client *client, const struct fips_moment *moment)
{
    struct fips_connection *connection = &client->connection;
    if (!client->is_answered) {
        if (!receive(client))
            return;
        client->is_answered = true;
        fips_request_answer(connection, &client->request, moment);
    }
    if (!fips_connection_send(connection) || !connection->unsent.length)
        dismiss(client);
}

/* Idle clients cannot keep others out: the one that came first gives way. */
static void admit(struct fips_channel channel, const struct fips_moment *moment)
{
    struct client *place = clients;
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++)
        if (client->arrival < place->arrival)
            place = client;
    dismiss(place);
    *place =
        (struct client){.connection = {.is_open = true, .channel = channel}, .arrival = ++arrivals};
    attend(place, moment);
}

static void take_turn(const struct fips_moment *moment)
{
    struct pollfd polls[1 + MAX_CLIENTS] = {{.fd = fips_listener_fd(), .events = POLLIN}};
    struct client *polled[1 + MAX_CLIENTS];
    nfds_t count = 1;
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        if (!client->connection.is_open)
            continue;
        polled[count] = client;
        polls[count++] = (struct pollfd){.fd = client->connection.channel.fd,
                                         .events = client->is_answered ? POLLOUT : POLLIN};
    }
    poll(polls, count, 0);
    for (nfds_t i = 1; i < count; i++)
        if (polls[i].revents)
            attend(polled[i], moment);
    if (polls[0].revents || moment->now_ns >= next_repair_ns) {
        next_repair_ns = moment->now_ns + repair_ns;
        fips_listener_repair();
    }
    struct fips_channel channel;
    for (int i = 0; polls[0].revents && i < ARRIVALS_PER_TURN && fips_listener_accept(&channel);
         i++)
        if (channel.fd >= 0)
            admit(channel, moment);
    fips_watchers_feed(fips_state_word(moment->next_frame));
    /* While paused, no later frame would push out the last ones. */
    fips_writer_flush();
}

struct guard {
    int saved_errno, cancel_state;
};

/* A thread cancelled in a system call of ours would take the process lock with it. */
static struct guard enter(void)
{
    struct guard guard = {.saved_errno = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard.cancel_state);
    return guard;
}

static void leave(struct guard guard)
{
    pthread_setcancelstate(guard.cancel_state, NULL);
    errno = guard.saved_errno;
}

void fips_control_start(void)
{
    struct guard guard = enter();
    fips_listener_start();
    leave(guard);
}

void fips_control_serve(uint64_t next_frame, uint64_t now_ns)
{
    if (now_ns < next_turn_ns)
        return;
    next_turn_ns = now_ns + turn_ns;
    struct guard guard = enter();
    take_turn(&(struct fips_moment){next_frame, now_ns});
    leave(guard);
}

void fips_control_stop(void)
{
    struct guard guard = enter();
    fips_listener_stop();
    fips_watchers_stop();
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++)
        dismiss(client);
    leave(guard);
}

void fips_control_forget(void)
{
    struct guard guard = enter();
    fips_listener_forget();
    fips_watchers_forget();
    for (struct client *client = clients; client < clients + MAX_CLIENTS; client++) {
        fips_connection_forget(&client->connection);
        *client = (struct client){0};
    }
    leave(guard);
}
