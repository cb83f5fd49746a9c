git init -q .; for name in $(each @NAME 80); do seq 30 >"$name.txt"; git add .; git -c user.name=dev -c user.email=dev@example.com commit -qm "Fix the error in $name"; done
git log --stat
