// Package storage works on the values that a service has stored. [Decode] reads JSON that an older
// contract accepted, and [MergePatch] applies a JSON merge patch and validates the result.
//
// Both work for any generated type. A copied runtime has this package only if your code imports it.
package storage
