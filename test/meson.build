subdir('fake')
subdir('support')
subdir('loading')
subdir('hazards')
