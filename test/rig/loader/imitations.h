/* Habits of other drivers, which the settings can give to this one. */
#ifndef RIG_IMITATIONS_H
#define RIG_IMITATIONS_H

/* For the context that has just become current. `driver` is the library's handle. */
void imitations_install(void *driver);

#endif
