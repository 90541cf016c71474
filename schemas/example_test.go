package schemas_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/charter/charter/schemas"
)

func ExampleCompile() {
	order, err := schemas.Compile([]byte(`{
		"type": "object",
		"required": ["item"],
		"properties": {"item": {"type": "string"}, "quantity": {"minimum": 1}}
	}`), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(order.Accepts([]byte(`{"item": "tea"}`)))

	var invalid *schemas.Invalid
	if errors.As(order.Validate([]byte(`{"item": "tea", "quantity": 0}`)), &invalid) {
		for _, v := range invalid.Violations {
			fmt.Println(v.Pointer, v.Message)
		}
	}
	// Output:
	// true
	// /quantity must be at least 1
}

func ExampleCompile_broken() {
	_, err := schemas.Compile([]byte(`{"type": "text", "$ref": "other.json"}`), nil)
	fmt.Println(err)
	// Output:
	// schema:1:2: error: "text" is not a type [value-invalid]
	// schema:1:18: error: the file other.json does not exist [ref-unresolved]
}

func ExampleFailure() {
	_, err := schemas.Compile([]byte(`{"type": "strng"}`), nil)
	var failure *schemas.Failure
	if errors.As(err, &failure) {
		for _, f := range failure.Findings {
			fmt.Println(f.Pos.Line, f.Rule, f.Fix)
		}
	}
	// Output: 1 value-invalid Did you mean "string"?
}

func ExampleCompileFile() {
	files := fstest.MapFS{ // or an embed.FS, or none for the files on disk
		"shop.yaml":     {Data: []byte("$defs: {Order: {properties: {id: {$ref: types/id.json}}}}")},
		"types/id.json": {Data: []byte(`{"type": "string", "format": "uuid"}`)},
	}
	order, err := schemas.CompileFile("shop.yaml#Order", &schemas.Options{FS: files})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(order.Accepts([]byte(`{"id": "7"}`)))
	// Output: false
}
