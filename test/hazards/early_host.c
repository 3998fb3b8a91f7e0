/* Its library has done all the drawing before main starts. */
#include <stdbool.h>

bool early_has_drawn(void);

int main(void)
{
    return early_has_drawn() ? 0 : 1;
}
