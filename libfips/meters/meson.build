# `fips counters` is built from these too.
offer_sources = files('amd.c', 'intel.c', 'offer.c', 'statistics.c')

library_sources += offer_sources + files(
    'choice.c', 'meters.c', 'plan.c', 'samples.c', 'selection.c', 'yield.c')
