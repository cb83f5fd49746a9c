# shows: "level":50.*deadlock detected
# shows: "level":60.*pool is exhausted
entry() { echo "{\"level\":$1,\"time\":17000000@N,\"pid\":7,\"hostname\":\"web\",\"reqId\":\"r@N\",\"msg\":\"$2\"}"; }
echo '> node server.js'
each "$(entry 30 'request completed /@NOUN')" 2000
each "$(entry 50 'deadlock detected')" 1
each "$(entry 30 'request completed /@NOUN')" 2000
each "$(entry 60 'pool is exhausted')" 1
each "$(entry 30 'closing /@NOUN')" 30
exit 1
