//go:build linux || darwin || freebsd || netbsd || openbsd

package native

import (
	"errors"
	"fmt"
	"syscall"
)

// reserve locks a file beside path, since path itself is replaced each time that it is saved.
// The descriptor is never closed, so the lock ends with the process.
func reserve(path string) error {
	fd, err := syscall.Open(path+".lock", syscall.O_CREAT|syscall.O_RDWR|syscall.O_CLOEXEC, 0o600)
	if err == nil {
		err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB)
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("another process is using %s", path)
	} else if err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	return nil
}
