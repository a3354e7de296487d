module github.com/driftvet/driftvet/tools/identities

go 1.26.0
