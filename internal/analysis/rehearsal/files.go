package rehearsal

import "github.com/driftvet/driftvet/graph"

func missedFiles(run *graph.Run, add func(*graph.Owner, Reader)) {}
