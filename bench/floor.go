package main

import (
	"bytes"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/charter/charter/bench/side"
	"github.com/charter/charter/bench/workload"
)

// decodingFloor returns the floor of decoding a message.
func decodingFloor(in workload.Input, m workload.Message) func() {
	return memoryOf(decoded(in, m.Body).Value).allocate()
}

// writingFloor returns the floor of encoding the value of c, which has been decoded: it visits the entries of each
// map, and copies a text that is ready. It does not sort, format, escape or check UTF-8.
func writingFloor(c side.Codec) func(buffer []byte) []byte {
	var text []byte
	c.Encode(func(encoded []byte) { text = bytes.Clone(encoded) })
	m := memoryOf(c.Value)
	// Reflection would add to the floor, so these maps take the place of the value's own.
	keySets := make([]map[string]bool, len(m.maps))
	for i, entries := range m.maps {
		keySets[i] = make(map[string]bool, entries.Len())
		for key := range entries.Seq() {
			keySets[i][key.String()] = true
		}
	}
	return func(buffer []byte) []byte {
		for _, keys := range keySets {
			for key := range keys {
				runtime.KeepAlive(key)
			}
		}
		return append(buffer, text...)
	}
}

// memory is what a decoded value holds. Allocating a copy of it, with no parsing and no check, is the floor of any
// decoder for those Go types. It is a low one: all the values of a type lie together in blocks, and so do all strings.
type memory struct {
	// items has a slice for each type, of all that pointers, slices and interfaces refer to.
	items map[reflect.Type]reflect.Value
	text  []byte
	maps  []reflect.Value
}

const blockSize = 8 << 10

// memoryOf returns what a value holds, without the value itself if it is behind pointers.
func memoryOf(value any) *memory {
	v := reflect.ValueOf(value)
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	m := &memory{items: map[reflect.Type]reflect.Value{}}
	m.add(v)
	return m
}

func (m *memory) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		m.text = append(m.text, v.String()...)
	case reflect.Pointer:
		if !v.IsNil() {
			m.addItem(v.Elem())
		}
	case reflect.Interface:
		if v.Elem().Kind() == reflect.Pointer {
			m.add(v.Elem())
		} else if !v.IsNil() {
			m.addItem(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			m.addItem(v.Index(i))
		}
	case reflect.Map:
		if !v.IsNil() {
			m.maps = append(m.maps, v)
		}
		for key, value := range v.Seq2() {
			m.add(key)
			m.add(value)
		}
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[time.Time]() {
			for field, value := range v.Fields() {
				if field.IsExported() {
					m.add(value)
				}
			}
		}
	}
}

func (m *memory) addItem(v reflect.Value) {
	items, known := m.items[v.Type()]
	if !known {
		items = reflect.Zero(reflect.SliceOf(v.Type()))
	}
	m.items[v.Type()] = reflect.Append(items, v)
	m.add(v)
}

// allocate returns a function that copies the memory. Like a decoded value, each copy lives until the next is made.
func (m *memory) allocate() func() {
	var copiers []func()
	for text := range slices.Chunk(m.text, blockSize) {
		copiers = append(copiers, keeping(func() []byte { return bytes.Clone(text) }))
	}
	for t, items := range m.items {
		count := max(1, blockSize/max(1, int(t.Size())))
		for start := 0; start < items.Len(); start += count {
			from, to := items.Slice(start, min(start+count, items.Len())), reflect.New(items.Type()).Elem()
			copiers = append(copiers, func() {
				to.SetZero()
				to.Grow(from.Len())
				to.SetLen(from.Len())
				reflect.Copy(to, from)
			})
		}
	}
	for _, entries := range m.maps {
		copiers = append(copiers, mapCopier(entries))
	}
	return func() {
		for _, copyPart := range copiers {
			copyPart()
		}
	}
}

func keeping[T any](build func() T) func() {
	kept := new(T)
	return func() { *kept = build() }
}

// mapCopier fills a new map of the right size. Reflection would add to the floor, so the commonest types go without.
func mapCopier(from reflect.Value) func() {
	switch entries := from.Interface().(type) {
	case map[string]string:
		return typedMapCopier(entries)
	case map[string]int64:
		return typedMapCopier(entries)
	}
	var keys, values []reflect.Value
	for key, value := range from.Seq2() {
		keys, values = append(keys, key), append(values, value)
	}
	return keeping(func() reflect.Value {
		to := reflect.MakeMapWithSize(from.Type(), len(keys))
		for i, key := range keys {
			to.SetMapIndex(key, values[i])
		}
		return to
	})
}

func typedMapCopier[T any](from map[string]T) func() {
	keys := slices.Collect(maps.Keys(from))
	values := make([]T, len(keys))
	for i, key := range keys {
		values[i] = from[key]
	}
	return keeping(func() map[string]T {
		to := make(map[string]T, len(keys))
		for i, key := range keys {
			to[key] = values[i]
		}
		return to
	})
}
