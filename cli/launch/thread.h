/* The launcher's helper threads. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The thread takes no signals: they are for the main thread to pass on. */
static inline bool thread_start(pthread_t *thread, void *(*work)(void *data), void *data)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, NULL, work, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error;
}
