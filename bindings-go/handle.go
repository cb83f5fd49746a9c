package outcap

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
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
	isClosed atomic.Bool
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
	if h.isClosed.Load() {
		return ErrClosed
	}
	return call(h.pointer)
}

// close does nothing the second time.
func (h *handle[P]) close() error {
	_ = h.alone(func(pointer P) error {
		var none P
		h.isClosed.Store(true)
		h.cleanup.Stop()
		h.free(pointer)
		h.pointer = none
		return nil
	})
	return nil
}

// get runs a call that has a result, under a handle's shared or alone.
func get[P, T any](under func(func(P) error) error, call func(P) (T, error)) (result T, err error) {
	err = under(func(pointer P) error {
		result, err = call(pointer)
		return err
	})
	return result, err
}
