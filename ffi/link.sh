#!/bin/sh
# Makes liboutcap.a and the shared library from Cargo's archive. Run it from the root.
#
# That archive exports all of Rust's standard library, and so clashes with any other Rust library in
# a program. Merged into one object, it can keep every symbol but ours to itself.
set -eu
. ffi/names.sh

if [ -f "$built/$shared" ]; then
    changed=$(find "$built/liboutcap_ffi.a" include/outcap.h ffi/*.sh -newer "$built/$shared")
    if [ -z "$changed" ]; then exit 0; fi
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
object=$work/outcap.o
exports=$work/exports
sed -n 's/^[a-z][a-z_0-9]* \(outcap_[a-z_]*\)(.*/\1/p' include/outcap.h >"$work/names"

# shellcheck disable=SC2046,SC2086 # These lists are split into words on purpose.
if [ "$system" = Darwin ]; then
    sed 's/^/_/' "$work/names" >"$exports"
    ${CC:-cc} -r -nostdlib -Wl,-exported_symbols_list,"$exports" $(sed 's/^/-Wl,-u,/' "$exports") \
        "$built/liboutcap_ffi.a" -o "$object"
    ${CC:-cc} -dynamiclib -Wl,-dead_strip -install_name "@rpath/$soname" \
        -current_version "${version%%-*}" "$object" $system_libraries ${LDFLAGS:-} -o "$work/$shared"
else
    # A linker keeps one copy of each section group, and must not take another library's for ours.
    ${LD:-ld} -r --gc-sections --force-group-allocation --strip-debug \
        $(sed 's/^/--require-defined=/' "$work/names") "$built/liboutcap_ffi.a" -o "$object"
    ${OBJCOPY:-objcopy} --keep-global-symbols="$work/names" -R .llvmbc -R .llvmcmd "$object"
    # What only the dropped code used is still listed as needed, even where it was optional. The names
    # of Rust functions stay, for profiles.
    ${OBJCOPY:-objcopy} --strip-unneeded --wildcard -K '_R*' -K '_ZN*' "$object"
    # nodelete: after dlclose, our threads and our fork handler would still need the code.
    ${CC:-cc} -shared -Wl,-soname,"$soname",--gc-sections,--as-needed,-z,defs,-z,nodelete,-z,relro,-z,now \
        "$object" $system_libraries ${LDFLAGS:-} -o "$work/$shared"
fi
${AR:-ar} rcs "$work/liboutcap.a" "$object"
mv -f "$work/liboutcap.a" "$work/$shared" "$built/"
