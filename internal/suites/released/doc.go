// Package released has tests only. They are the Go code that the manual of a release showed, and must never be edited.
package released
