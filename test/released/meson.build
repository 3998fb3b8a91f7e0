foreach release : ['1', '2']
  executable('game-' + release, 'game.c', sanitizer_options, include_directories: release,
             export_dynamic: true, dependencies: [fake_clock, dl])
endforeach
