# shows: line 3: TARGET: unbound variable
printf 'set -eux\nfor n in $(seq 200); do echo "copying part $n"; done\necho "$TARGET"\n' >deploy.sh
bash deploy.sh
