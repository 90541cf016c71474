//go:build race

package impl_test

const raceDetector = true
