package wire

import (
	"encoding/json"
	"reflect"
)

// Entries are the keys and values of a map, while it is read or written.
type Entries struct {
	// target is the address of the map, and values that of as many values as there are keys.
	target, values pointer
	keys           []string
	// toMap is set to put them into the map, which is created if it is nil, and to clear the values.
	// Otherwise they are taken from it.
	toMap bool
}

// MoveEntries moves entries into or out of a map of T. It is one function, since each generated package compiles
// it again for each T.
func MoveEntries[T any](e Entries) {
	entries, values := (*map[string]T)(e.target.address), sliceAt[T](e.values, len(e.keys))
	if !e.toMap {
		i := 0
		for key, value := range *entries {
			e.keys[i], values[i] = key, value
			i++
			if i == len(values) {
				break // saves searching the rest of the map
			}
		}
		return
	}
	if *entries == nil {
		*entries = make(map[string]T, len(values))
	}
	for i, key := range e.keys {
		(*entries)[key] = values[i]
	}
	clear(values)
}

// entryMover returns the MoveEntries for a type of value, or else a function that does its work by reflection, at half the speed.
func entryMover(elem reflect.Type) func(Entries) {
	t := reflect.MapOf(reflect.TypeFor[string](), elem)
	switch described := registered(t); {
	case described != nil && described.Entries != nil:
		return described.Entries
	case elem == reflect.TypeFor[string]():
		return MoveEntries[string]
	case elem == reflect.TypeFor[json.RawMessage]():
		return MoveEntries[json.RawMessage]
	}
	maps, values := &codec{nilPointer: nilPointerTo(t)}, &codec{nilPointer: nilPointerTo(elem), size: elem.Size()}
	return func(e Entries) {
		entries := valueAt(maps, e.target)
		if entries.IsNil() {
			entries.Set(reflect.MakeMapWithSize(t, len(e.keys)))
		}
		next := entries.MapRange()
		for i := range e.keys {
			key, value := reflect.ValueOf(&e.keys[i]).Elem(), valueAt(values, e.values.at(uintptr(i)*values.size))
			if e.toMap {
				entries.SetMapIndex(key, value)
				value.SetZero()
			} else if next.Next() {
				key.SetIterKey(next)
				value.SetIterValue(next)
			}
		}
	}
}
