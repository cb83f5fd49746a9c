# shows: level=error msg="upstream timed out"
# shows: level=error msg="cannot write the journal"
entry() { echo "time=2026-01-02T03:04:05.@NZ caller=server/handler.go:88 trace=4bf92f3577b34da6a3ce929d0e0e@N service=checkout region=north level=$1 msg=\"$2\" $3"; }
each "$(entry info served 'path=/@NOUN errors=0 err=null')" 900
each "$(entry error 'upstream timed out' 'path=/@NOUN')" 40
each "$(entry warn 'slow query' 'table=@NOUN')" 200
each "$(entry error 'cannot write the journal' 'err="no space left on device"')" 1
each "$(entry info served 'path=/@NOUN errors=0 err=null')" 900
exit 1
