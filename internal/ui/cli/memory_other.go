//go:build !linux

package cli

func canMap(int) bool { return true }

func preferHugePages(int) {}
