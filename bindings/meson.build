import('python').find_installation('python3').install_sources('fips.py', pure: true)
# LuaJIT speaks Lua 5.1, and looks in its folder.
install_data('fips.lua', install_dir: get_option('datadir') / 'lua/5.1')
