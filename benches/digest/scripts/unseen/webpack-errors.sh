# modes: plain pty
# shows: ^ERROR.* in ./src/index.js
# shows: Can't resolve './prices'
# shows: Module parse failed
# shows: ^ERROR.* in ./src/bad.js
# shows: compiled with 2 errors
{ each "import { @NOUN as a@N } from './lib'; console.log(a@N);" 25; echo "import './prices'; import './bad';"; } | put src/index.js
echo 'export const tea = 1;' >src/lib.js; echo 'const a = <b>;' >src/bad.js
webpack --mode development
