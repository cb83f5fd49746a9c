//go:build !outcap_static

package outcap

// #cgo pkg-config: outcap
import "C"
