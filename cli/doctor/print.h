/* The doctor's two formats, on stdout. */
#pragma once

#include "doctor/findings.h"

void findings_print_text(const struct findings *findings);
void findings_print_json(const struct findings *findings);
