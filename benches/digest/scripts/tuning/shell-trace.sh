# shows: ^\+ tar xf release.tar
# shows: ^tar: release.tar: Cannot open
put deploy.sh <<'E'
set -ex
trap 'for n in $(seq 12); do rm -f "part$n.tmp"; done; echo cleaned up' EXIT
on_error=abort
for n in $(seq 120); do mkdir -p "out/$n"; test -f "out/$n/error.log" || touch "out/$n/ready"; done
tar xf release.tar
E
bash deploy.sh
