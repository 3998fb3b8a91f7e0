cli_sources += files('feed.c', 'recent.c', 'rows.c', 'screen.c', 'terminal.c', 'top.c')
