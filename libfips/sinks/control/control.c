#include "sinks/control/control.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/sockets.h"
#include "sinks/control/requests.h"

enum {
    MAX_CLIENTS = FIPS_MAX_CONTROL_CLIENTS,
    LISTENERS = 2,
    ARRIVALS_PER_POLL = 16
};
static const uint64_t poll_ns = 10 * FIPS_MS, repair_ns = FIPS_SECOND;

static void close_client(struct fips_control_client *client)
{
    fips_connection_close(&client->connection);
    fips_text_free(&client->request);
    *client = (struct fips_control_client){0};
}

/* Returns whether the request has ended: at a newline, at the end of the stream, or too long. */
static bool receive(struct fips_control_client *client)
{
    char bytes[FIPS_MAX_REQUEST_BYTES + 1];
    struct fips_text *request = &client->request;
    if (!fips_channel_is_ours(&client->connection.channel)) {
        close_client(client);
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
        close_client(client);
        return false;
    }
    return newline || !count || request->length > FIPS_MAX_REQUEST_BYTES;
}

static void serve(struct fips_control *control, struct fips_control_client *client)
{
    struct fips_connection *connection = &client->connection;
    if (!client->is_answered) {
        if (!receive(client))
            return;
        client->is_answered = true;
        fips_request_answer(control, connection, &client->request);
    }
    if (!fips_connection_send(connection) || !connection->unsent.length)
        close_client(client);
}

/* Idle clients cannot keep others out: the one that came first gives way. */
static void add_client(struct fips_control *control, struct fips_channel channel)
{
    struct fips_control_client *place = control->clients;
    for (size_t i = 0; i < MAX_CLIENTS; i++)
        if (control->clients[i].arrival < place->arrival)
            place = &control->clients[i];
    close_client(place);
    *place = (struct fips_control_client){.connection = {.is_open = true, .channel = channel},
                                          .arrival = ++control->arrivals};
    serve(control, place);
}

static void poll_sockets(struct fips_control *control)
{
    struct pollfd polls[LISTENERS + MAX_CLIENTS] = {
        {.fd = control->listener.socket.fd, .events = POLLIN},
        {.fd = control->listener.outer.fd, .events = POLLIN}};
    struct fips_control_client *polled[LISTENERS + MAX_CLIENTS];
    nfds_t count = LISTENERS;
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        struct fips_control_client *client = &control->clients[i];
        if (!client->connection.is_open)
            continue;
        polled[count] = client;
        polls[count++] = (struct pollfd){.fd = client->connection.channel.fd,
                                         .events = client->is_answered ? POLLOUT : POLLIN};
    }
    poll(polls, count, 0);
    for (nfds_t i = LISTENERS; i < count; i++)
        if (polls[i].revents)
            serve(control, polled[i]);
    bool is_called = polls[0].revents || polls[1].revents;
    if (is_called || control->now_ns >= control->next_repair_ns) {
        control->next_repair_ns = control->now_ns + repair_ns;
        fips_listener_repair(&control->listener);
    }
    struct fips_channel channel;
    for (int i = 0;
         is_called && i < ARRIVALS_PER_POLL && fips_listener_accept(&control->listener, &channel);
         i++)
        if (channel.fd >= 0)
            add_client(control, channel);
    fips_watchers_send(&control->watchers, fips_state_word(control));
    /* While paused, no later frame would push out the last ones. */
    fips_writer_flush(&control->watchers.capture->writer);
}

struct guard {
    int saved_errno, cancel_state;
};

/* A thread cancelled in a system call of ours would take the recorder's lock with it. */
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

void fips_control_start(struct fips_control *control)
{
    struct guard guard = enter();
    fips_listener_start(&control->listener);
    leave(guard);
}

static void between_frames(void *sink, uint64_t next_frame, uint64_t now_ns)
{
    struct fips_control *control = sink;
    if (now_ns < control->next_poll_ns)
        return;
    control->next_poll_ns = now_ns + poll_ns;
    control->next_frame = next_frame;
    control->now_ns = now_ns;
    struct guard guard = enter();
    poll_sockets(control);
    leave(guard);
}

static void stop(void *sink)
{
    struct fips_control *control = sink;
    struct guard guard = enter();
    fips_listener_stop(&control->listener);
    fips_watchers_stop(&control->watchers);
    for (size_t i = 0; i < MAX_CLIENTS; i++)
        close_client(&control->clients[i]);
    leave(guard);
}

const struct fips_sink_calls fips_control_sink = {.between_frames = between_frames, .stop = stop};

void fips_control_forget(struct fips_control *control)
{
    struct guard guard = enter();
    fips_listener_forget(&control->listener);
    for (size_t i = 0; i < FIPS_MAX_WATCHERS; i++)
        fips_channel_close(&control->watchers.all[i].connection.channel);
    for (size_t i = 0; i < MAX_CLIENTS; i++)
        fips_channel_close(&control->clients[i].connection.channel);
    leave(guard);
}
