/* The client side of the control protocol (docs/control.md). */
#pragma once

#include <jansson.h>

#include "base/text.h"
#include "ctl/runs.h"

struct client {
    int fd;
    uint32_t pid; /* as this process sees it */
    struct fips_text reply;
    bool is_done; /* the reply is whole, or no more will come */
};

/* Connects and sends the request. False after a complaint; close the client either way. */
bool client_ask(struct client *client, const struct run *run, const char *request,
                double timeout_s);

/* Takes what has come of the reply, and nothing after it. Never waits. Returns `is_done`. */
bool client_receive(struct client *client);

/* Waits for the reply, and withdraws the request if none begins in time. False after a complaint.
 */
bool client_await(struct client *client, double timeout_s);

/* The reply, if it is an acknowledgement. Otherwise NULL, after a complaint. */
json_t *client_acknowledgement(const struct client *client);

void client_close(struct client *client);
