package cli

import (
	"runtime/debug"
	"syscall"
)

// preferHugePages asks for them under the heap that a check may come to use. A check follows pointers all over it, so they
// save over a tenth of its time, and many systems give them only on request. Go has no call for this, but it uses again the
// addresses of a block that was freed. No page of it is touched.
func preferHugePages(heap int) {
	// Go would end the process if it could not have the block.
	trial, err := syscall.Mmap(-1, 0, 2*heap, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil || syscall.Munmap(trial) != nil {
		return
	}
	_ = syscall.Madvise(make([]byte, heap), syscall.MADV_HUGEPAGE) // a kernel without them is only slower
	debug.FreeOSMemory()
}
