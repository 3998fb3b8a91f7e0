/* The client side of the control protocol (docs/reference/control.md). */
#pragma once

#include <jansson.h>

#include "base/text.h"

struct client {
    int fd;
    uint32_t pid; /* as this process sees it */
    struct fips_text reply;
    bool is_done; /* the reply is whole, or no more will come */
};

/* `pid` is a program's or its launcher's; 0 stands for the only run. Returns the pid that names the
 * program's socket in `folder`, or 0 after a complaint. */
uint32_t run_find(const char *folder, uint32_t pid);

/* Finds the run as run_find does, and sends it the request. False after a complaint; close the
 * client either way. */
bool client_ask(struct client *client, uint32_t pid, const char *request, double timeout_s);

/* Takes what has come of the reply, and nothing after it. Never waits. Returns `is_done`. */
bool client_receive(struct client *client);

/* Waits for the reply, and withdraws the request if none begins in time. False after a complaint.
 */
bool client_await(struct client *client, double timeout_s);

/* The reply, if it is an acknowledgement. Otherwise NULL, after a complaint. */
json_t *client_acknowledgement(const struct client *client);

void client_close(struct client *client);
