install_man('fips.h.3', 'fips_event.3')
if get_option('command')
    install_man('fips.1', 'fips-counters.1', 'fips-ctl.1', 'fips-diff.1', 'fips-doctor.1',
                'fips-oa.1', 'fips-report.1', 'fips-top.1')
endif
