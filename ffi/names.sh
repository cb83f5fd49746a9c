# shellcheck shell=sh disable=SC2034
# What the libraries are called on this system. link.sh and install.sh read it.

built=${CARGO_TARGET_DIR:-target}/release
system=$(uname -s)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# The part of the version that changes when the ABI breaks.
case $version in
0.*) abi=$(echo "$version" | cut -d. -f1,2) ;;
*) abi=${version%%.*} ;;
esac

if [ "$system" = Darwin ]; then
    shared=liboutcap.$version.dylib soname=liboutcap.$abi.dylib unversioned=liboutcap.dylib
    system_libraries=-liconv
else
    shared=liboutcap.so.$version soname=liboutcap.so.$abi unversioned=liboutcap.so
    system_libraries='-lpthread -lm -ldl -lrt -lutil'
fi
