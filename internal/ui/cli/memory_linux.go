package cli

import (
	"runtime/debug"
	"syscall"
)

// canMap reports whether the process may have that much more memory. Go's own allocator would end it.
func canMap(size int) bool {
	trial, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	return err == nil && syscall.Munmap(trial) == nil
}

// preferHugePages asks for them under the heap that a check may come to use. A check follows pointers all over it, so they
// save over a tenth of its time, and many systems give them only on request. Go has no call for this, but it uses again the
// addresses of a block that was freed. No page of it is touched.
func preferHugePages(heap int) {
	_ = syscall.Madvise(make([]byte, heap), syscall.MADV_HUGEPAGE) // a kernel without them is only slower
	debug.FreeOSMemory()
}
