// Package leaks has tests only. They plant a marker wherever a secret can be, and search every output for it.
package leaks
