// Package limits holds the tests of docs/limits.md: generated projects that go past each limit.
package limits
