executable('by-name', 'by_name.c', c_args: fake_args, export_dynamic: true,
           dependencies: [fake_clock, dl])
