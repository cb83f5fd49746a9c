package outcap_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"
	"time"

	"outcap"
	"outcap/opt"
)

func logged(t *testing.T, value any) string {
	capture := silent(t)
	capture.Say(outcap.KindRaw, value)
	line := must(capture.Render("jsonl"))
	return strings.TrimSuffix(strings.TrimPrefix(line, `{"type":"raw","content":`), "}\n")
}

func build() {}

func TestAValueHasTheJSONOfEveryLanguage(t *testing.T) {
	type cycle struct {
		Name string   `json:"name"`
		List []*cycle `json:"list"`
	}
	loop, shared := &cycle{Name: "a"}, map[string]float64{"n": math.NaN()}
	loop.List = []*cycle{loop}
	huge, _ := new(big.Int).SetString("-1000000000000000000000000000000", 10)
	var want map[string]string
	equal(t, json.Unmarshal(must(os.ReadFile("../tests/cases/values.json")), &want), nil)
	for name, value := range map[string]any{
		"not finite":            map[string]any{"a": math.NaN(), "b": math.Inf(-1), "c": nil, "d": math.Inf(1)},
		"floats":                []float64{1, math.Copysign(0, -1), 0.1, 1e21, 1.5e-7, 1.2345678901234568e20},
		"big integers":          []any{int64(9007199254740997), huge},
		"cycle":                 loop,
		"shared but not cyclic": []any{shared, shared},
		"function":              []any{build},
		"instance": struct {
			X int        `json:"x"`
			Y [1]float32 `json:"y"`
		}{1, [1]float32{float32(math.NaN())}},
	} {
		equal(t, logged(t, value), want[name])
	}
	equal(t, logged(t, map[any]any{2: "a", nil: "b", true: 0, "k": math.NaN()}), `{"2":"a","k":"NaN","null":"b","true":0}`)
	equal(t, logged(t, []string{"<&>\u2028\xff", `\u2028`}), "[\"<&>\u2028\ufffd\","+`"\\u2028"]`)
}

func TestErrorsAreKeptAtAnyDepth(t *testing.T) {
	inner := `{"type":"Error","message":"EOF","stack":null}`
	equal(t, logged(t, map[string]any{"failed": []error{&fs.PathError{Op: "open", Path: "a", Err: io.EOF}}}),
		`{"failed":[{"type":"PathError","message":"open a: EOF","stack":null,"Op":"open","Path":"a","cause":`+inner+`}]}`)
	has(t, logged(t, struct{ Err error }{errors.Join(io.EOF, io.EOF)}), `"errors":[`+inner+","+inner+"]")
	has(t, logged(t, fmt.Errorf("a: %w", &outcap.Error{Code: "B", Message: "b"})),
		`"cause":{"type":"StructuredError","message":"b","stack":null,"code":"B"}`)
	equal(t, logged(t, (*fs.PathError)(nil)), "null")
}

type Shallow struct{ A, Tie, Hidden int }
type private struct {
	Tie, B int
	C      int `json:"Hidden"`
}
type byPointer struct{}

func (*byPointer) MarshalJSON() ([]byte, error) { return []byte(`"own"`), nil }

func TestTheWalkAgreesWithEncodingJSON(t *testing.T) {
	value := &struct {
		Shallow
		*private
		*fs.FileMode
		A       string
		Skipped int            `json:"-"`
		Dash    int            `json:"-,"`
		Empty   []int          `json:",omitempty"`
		Zero    time.Time      `json:",omitzero"`
		Quoted  int64          `json:"q,string"`
		Twice   string         `json:",string"`
		Keys    map[int]string `json:"keys"`
		Time    time.Time
		Bytes   []byte
		Own     byPointer
		Raw     json.RawMessage
		Number  json.Number
		hidden  int
	}{private: &private{}, Empty: []int{}, Keys: map[int]string{10: "a", 9: "b"}, Bytes: []byte("hi"), Number: "1e999"}
	equal(t, logged(t, []any{value, math.NaN()}), `[`+string(must(json.Marshal(value)))+`,"NaN"]`)
}

type broken struct{ panics bool }

func (b broken) MarshalJSON() ([]byte, error) {
	if b.panics {
		panic("boom")
	}
	return nil, io.EOF
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	equal(t, logged(t, []any{broken{}, broken{true}, 1i, 1}), `["[Unreadable: EOF]","[Unreadable: boom]","(0+1i)",1]`)
	has(t, logged(t, make(chan int)), "[Unreadable: ")
	has(t, logged(t, json.RawMessage("{")), "[Unreadable: ")
	fails(t, second(outcap.Fit(json.RawMessage("{"))), "INVALID_JSON")
}

func TestAGraphIsWrittenOnce(t *testing.T) {
	nodes := make([]map[int]any, 40)
	for n := range nodes {
		nodes[n] = map[int]any{}
	}
	for _, node := range nodes {
		for n, other := range nodes {
			node[n] = other
		}
	}
	equal(t, strings.Count(logged(t, nodes[0]), "{"), len(nodes))
}

func TestDepth(t *testing.T) {
	deepest := strings.Repeat("[", 128) + "0" + strings.Repeat("]", 128)
	equal(t, logged(t, nested(128)), deepest)
	equal(t, logged(t, nested(100_000)), strings.Replace(deepest, "0", `"[Too deep]"`, 1))
	equal(t, jsonOf(must(outcap.Fit(nested(128), opt.OutputMode("legacy")))), deepest)
	for _, format := range []string{"table", "json", "yaml", "jsonl", "markdown"} {
		has(t, must(outcap.Format(nested(128), format, opt.Condensed())), "0")
	}
	fails(t, second(outcap.Fit(map[string]any{"a": nested(128)})), "NESTING_TOO_DEEP")
	fails(t, second(outcap.Fit(nested(100_000))), "NESTING_TOO_DEEP")
}
