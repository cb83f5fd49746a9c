# shows: Could not resolve "left-pad"
# shows: ^index.js:31:
# shows: and 1 error
{ each "if (typeof window.@NOUN == 'nul') console.log(@N);" 30; echo "import 'left-pad';"; } >index.js
NODE_PATH= esbuild --bundle --log-limit=0 index.js
