/* Drivers leak, and a plain LD_PRELOAD puts a library ahead of AddressSanitizer's runtime. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0:verify_asan_link_order=0";
}
