// Package platform is a complete service built with charter. Its contract is
// openapi.yaml, from which the package api and the folder ledger are generated.
package platform

//go:generate go tool charter gen
