package outcap_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"outcap"
)

func TestTheLibrarySuitsTheHeader(t *testing.T) {
	equal(t, outcap.CheckVersion(), nil)
	has(t, outcap.Version(), ".")
}

func TestACatalogue(t *testing.T) {
	catalogue := must(outcap.NewCatalogue(map[string]outcap.Template{
		"AUTH_REQUIRED": {Message: "Log in to {name}", RecoveryCommand: "login --server={name}"},
	}))
	err := catalogue.New("AUTH_REQUIRED", struct {
		Name string `json:"name"`
		ID   uint64 `json:"id"`
	}{"a b", 1<<64 - 1})
	has(t, jsonOf(err), `"login --server='a b'","context":{"name":"a b","id":18446744073709551615}}`)
	err.Context["name"] = "changed"
	has(t, jsonOf(err), `"context":{"id":18446744073709551615,"name":"changed"}`)
	equal(t, catalogue.New("OTHER", nil).Code != "OTHER", true)
	catalogue.Close()
	equal(t, errors.Is(catalogue.New("AUTH_REQUIRED", nil), outcap.ErrClosed), true)
}

func TestAnyErrorIsFormatted(t *testing.T) {
	equal(t, must(outcap.FormatError(io.EOF, "jsonl")), `{"code":"ERROR","message":"EOF"}`+"\n")
	wrapped := fmt.Errorf("start: %w", &outcap.Error{Code: "DOWN", Message: "No daemon", RecoveryCommand: "up"})
	equal(t, must(outcap.FormatError(wrapped, "")), "Error: start: No daemon\n  Code: DOWN\n  Try: up\n")
	fails(t, second(outcap.FormatError(&outcap.Error{Code: "bad", Message: "x"}, "")), "INVALID_ERROR")
	fails(t, second(outcap.FormatError(nil, "")), "INVALID_ARGUMENT")
}
