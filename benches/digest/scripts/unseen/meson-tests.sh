# shows: sums +FAIL
# shows: total is 41, not 42
# shows: ^Fail: +1
{ echo "project('shop')"; echo "sh = find_program('sh')"; each "test('@NAME', sh, args: ['-c', 'true'])" 40; echo "test('sums', sh, args: ['-c', 'echo total is 41, not 42; exit 1'])"; each "test('other_@NAME', sh, args: ['-c', 'true'])" 40; } >meson.build
meson setup build && meson test -C build --print-errorlogs
