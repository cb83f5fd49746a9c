package outcap_test

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"outcap"
	"outcap/opt"
)

// Tests stay off the first thread, whose stack only the limit sizes.
func init() { runtime.LockOSThread() }

func TestDeepValuesWhereThreadsHaveSmallStacks(t *testing.T) {
	if os.Getenv("IS_LIMITED") != "" {
		reply := must(outcap.Fit(nested(128), opt.OutputMode("file_ref")))
		has(t, must(outcap.Format(nested(128), "yaml"))+reply.Mode(), "0\nfile_ref")
		return
	}
	// With this limit, glibc sizes threads as musl does.
	limited := exec.Command("sh", "-c", `ulimit -s 128 && exec "$0" -test.run="$1"`, os.Args[0], t.Name())
	limited.Env = append(os.Environ(), "IS_LIMITED=1")
	if printed, err := limited.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, printed)
	}
}
