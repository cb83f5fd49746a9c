# What the scripts share. Each runs in an empty folder; VERBOSE is set in the verbose mode.

NOUNS='cart order user invoice price stock token route cache queue session report coupon ledger parcel'
VERBS='creates updates deletes lists rejects parses formats retries validates handles_error_in'

# each TEMPLATE [COUNT]: the template for each of COUNT names, with @N, @VERB, @NOUN and @NAME filled in.
each() {
  local n=0 verb noun line
  while :; do for verb in $VERBS; do for noun in $NOUNS; do
    ((++n > ${2:-150})) && return
    line=${1//@NAME/${verb}_${noun}_$n} line=${line//@VERB/${verb//_/ }} line=${line//@NOUN/$noun}
    printf '%s\n' "${line//@N/$n}"
  done; done; done
}

# put FILE: writes stdin to a file, making its folder.
put() { mkdir -p "$(dirname "$1")" && cat >>"$1"; }

# crate: starts a Rust package.
crate() { printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml; }

# module: starts a Go module.
module() { printf 'module example.com/shop\ngo 1.22\n' >go.mod; }
