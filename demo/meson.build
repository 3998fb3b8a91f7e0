executable('fips-demo', 'demo.c', dependencies: headless)
