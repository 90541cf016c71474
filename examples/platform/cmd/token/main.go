// Command token prints a bearer token, signed with the key in $PLATFORM_KEY.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/charter/charter/examples/platform/internal/auth"
)

func main() {
	user := flag.String("user", "", "the caller's user `id`")
	org := flag.String("org", "", "the `id` of the caller's organisation")
	lifetime := flag.Duration("lifetime", 24*time.Hour, "how long the token lasts")
	flag.Parse()

	token, err := issue(auth.Caller{User: *user, Organisation: *org, Expires: time.Now().Add(*lifetime)})
	if err != nil {
		fmt.Fprintln(os.Stderr, "token:", err)
		os.Exit(1)
	}
	fmt.Println(token)
}

func issue(caller auth.Caller) (string, error) {
	key, err := auth.NewKey(os.Getenv(auth.KeyVariable))
	if err != nil {
		return "", err
	}
	return key.Issue(caller)
}
