// Package impl is the server and the client behind generated code.
//
// WARNING: only generated code, package guard and charter's own tools may import
// this package. It can change in any release, together with the generator.
package impl
