# shows: \[crit\].*Too many open files
each '10.0.0.@N - - [02/Jan/2026:03:04:05 +0000] "GET /@NOUN HTTP/1.1" 200 @N' 3000
echo '2026/01/02 03:04:06 [crit] 7#7: accept4() failed (24: Too many open files)'
each '10.0.0.@N - - [02/Jan/2026:03:04:07 +0000] "GET /@NOUN HTTP/1.1" 200 @N' 3000
exit 1
