/* In an audited frame, calls that are otherwise too frequent to clock are clocked too, to find out
 * whether the thread waits in them. recorder/account.c says what for. */
#pragma once

#include "gl/intercept/thread.h"

/* Around the real call. They leave errno alone. */
void fips_audit_begin(void);
void fips_audit_end(void);
