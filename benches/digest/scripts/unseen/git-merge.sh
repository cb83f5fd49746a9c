# shows: ^CONFLICT \(content\)
# shows: ^CONFLICT \(modify/delete\)
# shows: ^Automatic merge failed
git() { command git -c user.name=dev -c user.email=dev@example.com "$@"; }
git init -qb main .; for name in $(each @NAME) lines old; do seq 20 >"$name.txt"; done; git add .; git commit -qm one
git checkout -qb side; sed -i 1s/1/a/ ./*.txt; git commit -qam two
git checkout -q main; sed -i 20s/2/b/ ./*.txt; sed -i 1s/1/c/ lines.txt; rm old.txt; git commit -qam three
git merge side
