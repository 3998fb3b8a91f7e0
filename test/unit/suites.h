#pragma once

#include <check.h>

void add_estimate_tests(TCase *tests);
void add_heap_tests(TCase *tests);
void add_histogram_tests(TCase *tests);
void add_map_tests(TCase *tests);
void add_recorder_tests(TCase *tests);
void add_sampler_tests(TCase *tests);
void add_settings_tests(TCase *tests);
void add_text_tests(TCase *tests);
