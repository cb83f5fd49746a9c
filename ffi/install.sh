#!/bin/sh
# Usage: ffi/install.sh PREFIX [DESTDIR]
# Installs the command, the header, the libraries and their pkg-config files. Run it from the root.
set -eu
. ffi/names.sh

# A shell does not always expand the tilde of PREFIX=~/.local.
case $1 in
/*) prefix=${1%/} ;;
\~/*) prefix=$HOME/${1#\~/} ;;
*) prefix=$PWD/$1 ;;
esac
to=${2:-}$prefix

umask 022
mkdir -p "$to/bin" "$to/include" "$to/lib/pkgconfig"
install -m 755 "$built/outcap" "$to/bin/"
install -m 644 include/outcap.h "$to/include/"
install -m 644 "$built/liboutcap.a" "$to/lib/"
install -m 755 "$built/$shared" "$to/lib/"
ln -sf "$shared" "$to/lib/$soname"
ln -sf "$soname" "$to/lib/$unversioned"

describe() {
    cat >"$to/lib/pkgconfig/$1.pc" <<EOF
prefix=$(printf '%s\n' "$prefix" | sed 's/[ #"'\''\\]/\\&/g')
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: $1
Description: Capture output once, and hand it to an agent in a size that it can afford
Version: $version
Cflags: -I\${includedir}
Libs: $2
Libs.private: $system_libraries
EOF
}

# With the run path, a program finds the library in any prefix. The loader already looks in /usr.
run_path=" -Wl,-rpath,\${libdir}"
if [ "$prefix" = /usr ]; then run_path=; fi
describe outcap "-L\${libdir}$run_path -loutcap"
describe outcap-static "\${libdir}/liboutcap.a $system_libraries"
