#include "sinks/control/connection.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

bool fips_connection_send(struct fips_connection *connection)
{
    struct fips_text *unsent = &connection->unsent;
    if (!connection->is_open || (!unsent->length && !unsent->failed))
        return connection->is_open;
    if (!unsent->failed && fips_channel_is_ours(&connection->channel)) {
        ssize_t sent = send(connection->channel.fd, unsent->bytes, unsent->length,
                            MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent > 0) {
            unsent->length -= (size_t)sent;
            memmove(unsent->bytes, unsent->bytes + sent, unsent->length);
        }
        if (sent >= 0 || errno == EAGAIN)
            return true;
    }
    fips_connection_close(connection);
    return false;
}

void fips_connection_close(struct fips_connection *connection)
{
    fips_text_free(&connection->unsent);
    if (connection->is_open)
        fips_channel_close(&connection->channel);
    *connection = (struct fips_connection){0};
}
