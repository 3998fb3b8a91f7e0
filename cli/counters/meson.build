cli_sources += files('counters.c') + offer_sources + generated[0]
