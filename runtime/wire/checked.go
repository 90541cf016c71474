//go:build race || checked

package wire

const checked = true
