package outcap_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"outcap"
	"outcap/opt"
)

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "outcap-go"))
	defer os.RemoveAll(dir)
	os.Setenv("OUTCAP_DIR", dir+"/store")
	os.Setenv("NO_COLOR", "1")
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func second[T any](_ T, err error) error { return err }

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func has(t *testing.T, text any, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(fmt.Sprint(text), piece) {
			t.Errorf("no %q in %q", piece, text)
		}
	}
}

func fails(t *testing.T, err error, code string) {
	t.Helper()
	if structured := (*outcap.Error)(nil); !errors.As(err, &structured) || structured.Code != code {
		t.Errorf("got %#v, want %s", err, code)
	}
}

func jsonOf(value json.Marshaler) string { return string(must(value.MarshalJSON())) }

func silent(t testing.TB, options ...opt.Option) *outcap.Capture {
	capture := must(outcap.NewCapture(append(options, opt.SuppressConsole(true))...))
	t.Cleanup(func() { capture.Close() })
	return capture
}

func numbered(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "line %d\n", n+1)
	}
	return text.String()
}

func nested(depth int) (value any) {
	for value = 0; depth > 0; depth-- {
		value = []any{value}
	}
	return value
}
