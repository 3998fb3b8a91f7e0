executable('by-name', 'by_name.c', c_args: fake_args, export_dynamic: true,
           dependencies: [fake_clock, dl])
executable('bare-calls', 'bare_calls.c', c_args: fake_args, export_dynamic: true,
           link_with: shared_library('baregl', 'bare_driver.c'), dependencies: [fake_clock, dl])
