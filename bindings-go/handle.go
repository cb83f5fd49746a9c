package outcap

import (
	"errors"
	"runtime"
	"sync"
)

// ErrClosed is the error of a call on something that has been closed.
var ErrClosed = errors.New("outcap: use after Close")

// A handle owns a pointer of the library's. Close waits for the calls that are using it, and the
// collector frees one that is never closed.
type handle[P any] struct {
	lock     sync.RWMutex
	pointer  P
	free     func(P)
	cleanup  runtime.Cleanup
	isClosed bool
}

func newHandle[P any](pointer P, free func(P)) *handle[P] {
	h := &handle[P]{pointer: pointer, free: free}
	h.cleanup = runtime.AddCleanup(h, free, pointer)
	return h
}

// shared runs call beside any others.
func (h *handle[P]) shared(call func(P) error) error {
	h.lock.RLock()
	defer h.lock.RUnlock()
	return h.use(call)
}

// alone runs call when no other runs. A goroutine that waited inside the library instead would hold
// a thread.
func (h *handle[P]) alone(call func(P) error) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.use(call)
}

func (h *handle[P]) use(call func(P) error) error {
	if h.isClosed {
		return ErrClosed
	}
	return call(h.pointer)
}

// close does nothing the second time.
func (h *handle[P]) close() error {
	_ = h.last(func(P) error { return nil })
	return nil
}

// last runs call and closes, with no other call between the two.
func (h *handle[P]) last(call func(P) error) error {
	return h.alone(func(pointer P) error {
		var none P
		err := call(pointer)
		h.isClosed = true
		h.cleanup.Stop()
		h.free(pointer)
		h.pointer = none
		return err
	})
}

// get runs a call that has a result, under a handle's shared, alone or last.
func get[P, T any](under func(func(P) error) error, call func(P) (T, error)) (result T, err error) {
	err = under(func(pointer P) error {
		result, err = call(pointer)
		return err
	})
	return result, err
}
