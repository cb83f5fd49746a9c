# shows: SC2086
# shows: ^In deploy.sh line 42
# shows: SC2164
# shows: SC2045
{ echo '#!/bin/sh'; each 'cp $1 @NAME' 40; echo 'cd out'; echo 'for f in $(ls); do echo "$f"; done'; } >deploy.sh
shellcheck deploy.sh
