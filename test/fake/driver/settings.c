#include "fake.h"

struct fake_settings *fake_settings(void)
{
    static struct fake_settings settings = {
        .renderer = "Fake GPU",
        .elapsed_bits = 64,
        .timestamp_bits = 64,
        .true_bits = 64,
        .most_monitors = 100000,
    };
    return &settings;
}
