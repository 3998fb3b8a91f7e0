/* The destructors of a program's own libraries run after those of preloaded ones. */
static void (*at_unload)(void);

void late_call(void (*function)(void))
{
    at_unload = function;
}

__attribute__((destructor)) static void unload(void)
{
    if (at_unload)
        at_unload();
}
