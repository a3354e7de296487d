package lsp

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkEdit types into the task files of the project at $DRIFTVET_BENCH, in buffers only. Each edit renames the
// package of an appended task, and is published when a diagnostic names it. The next edit follows at once and cancels
// the full check, except that each file's last edit waits for it.
func BenchmarkEdit(b *testing.B) {
	const editsPerFile = 20
	dir, err := filepath.Abs(cmp.Or(os.Getenv("DRIFTVET_BENCH"), "../../../testdata/demo"))
	must(b, err)
	t := &typist{client: start(b, dir)}
	t.files, err = fs.Glob(os.DirFS(dir), "roles/*/tasks/*.yml")
	must(b, err)
	nested, _ := fs.Glob(os.DirFS(dir), "roles/*/*/tasks/*.yml")
	t.files = append(t.files, nested...)

	var first, settled []time.Duration
	var heaps []float64
	for i := 0; b.Loop(); i++ {
		if i%editsPerFile == 0 {
			t.openNext()
		}
		began := time.Now()
		for name := t.edit(); !t.shows(name); {
			t.next()
		}
		first = append(first, time.Since(began))
		if i%editsPerFile == editsPerFile-1 {
			t.settle()
			settled = append(settled, time.Since(began))
			t.history = nil
			heaps = append(heaps, liveMiB())
			if testing.Verbose() {
				b.Logf("%s: first %v, settled %v, heap %.0f MiB", t.file, first[i], settled[len(settled)-1], heaps[len(heaps)-1])
			}
		}
	}
	report := func(name string, times []time.Duration) {
		slices.Sort(times)
		for _, p := range []int{50, 95} {
			b.ReportMetric(times[(len(times)*p+99)/100-1].Seconds()*1000, fmt.Sprintf("%s-p%d-ms", name, p))
		}
	}
	report("first", first)
	if len(settled) > 0 {
		report("settled", settled)
		b.ReportMetric(slices.Max(heaps[:(len(heaps)+1)/2]), "heap-first-half-MiB")
		b.ReportMetric(slices.Max(heaps[len(heaps)/2:]), "heap-second-half-MiB")
	}
}

type typist struct {
	*client
	files      []string
	turn       int
	file, text string
}

// openNext moves on to a file in which the appended task is reported. A prime stride spreads the files over the roles.
func (t *typist) openNext() {
	for range t.files {
		if t.file != "" {
			t.close(t.file)
		}
		t.turn++
		t.file = t.files[t.turn*37%len(t.files)]
		data, err := os.ReadFile(filepath.Join(t.dir, t.file))
		must(t.tb, err)
		t.text = string(data)
		t.open(t.file, t.text)
		name := t.edit()
		if t.settle(); t.shows(name) {
			return
		}
		t.tb.Logf("passed over %s", t.file)
	}
	t.tb.Fatal("no task file to edit")
}

func (t *typist) edit() (packageName string) {
	packageName = fmt.Sprintf("edit-%d-package", t.serial)
	t.change(t.file, t.text+"\n"+strings.Replace(latestTask, "nginx", packageName, 1))
	return packageName
}

func (t *typist) shows(packageName string) bool {
	return slices.ContainsFunc(t.shown[t.uri(t.file)], func(d diagnostic) bool { return strings.Contains(d.Message, packageName) })
}

func liveMiB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}
