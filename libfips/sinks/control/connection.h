/* A client's socket, and what is still to be sent to it. Nothing here waits or raises a signal. */
#pragma once

#include "base/text.h"
#include "runtime/channel.h"

/* Closed when zeroed. */
struct fips_connection {
    bool is_open;
    struct fips_channel channel;
    struct fips_text unsent;
};

/* Sends what the socket has room for. False if the client is gone, which closes the connection. */
bool fips_connection_send(struct fips_connection *connection);

void fips_connection_close(struct fips_connection *connection);
