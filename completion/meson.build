install_data('fips.bash', rename: 'fips',
             install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('fips.zsh', rename: '_fips', install_dir: get_option('datadir') / 'zsh/site-functions')
