package runtime_test

import (
	"encoding/json"
	"fmt"

	"github.com/charter/charter/runtime"
)

func ExampleOptional() {
	var limit runtime.Optional[int64]
	fmt.Println(limit.Set, limit.Or(20))
	limit = runtime.Some[int64](0)
	fmt.Println(limit.Set, limit.Or(20))
	// Output:
	// false 20
	// true 0
}

// A patch tells "leave it" from "clear it" and "set it".
func ExampleNullable() {
	for _, note := range []runtime.Nullable[string]{{}, runtime.Null[string](), runtime.NotNull("Fragile")} {
		switch {
		case note.Set:
			fmt.Println("set to", note.Value)
		case note.Null:
			fmt.Println("cleared")
		default:
			fmt.Println("left alone")
		}
	}
	// Output:
	// left alone
	// cleared
	// set to Fragile
}

func ExampleVersion() {
	text, _ := json.Marshal(runtime.Version(1<<53 + 1))
	fmt.Println(string(text))

	var v runtime.Version
	fmt.Println("a number is refused:", json.Unmarshal([]byte(`7`), &v) != nil)
	// Output:
	// "9007199254740993"
	// a number is refused: true
}
