package program

import (
	"go/types"
	"strconv"
	"strings"
)

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// IsError reports whether t, or a pointer to it, is an error.
func IsError(t types.Type) bool {
	return types.Implements(t, errorType) || types.Implements(types.NewPointer(t), errorType)
}

// Wrapped returns the indexes of the operands that an fmt.Errorf format wraps with %w.
func Wrapped(format string) []int {
	var wrapped []int
	operand := 0
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		for i++; i < len(format) && strings.IndexByte("+-# .0123456789*[", format[i]) >= 0; i++ {
			switch format[i] {
			case '*':
				operand++
			case '[':
				digits, _, _ := strings.Cut(format[i+1:], "]")
				if n, err := strconv.Atoi(digits); err == nil {
					operand, i = n-1, i+len(digits)+1
				}
			}
		}
		if i < len(format) && format[i] != '%' {
			if format[i] == 'w' {
				wrapped = append(wrapped, operand)
			}
			operand++
		}
	}
	return wrapped
}
