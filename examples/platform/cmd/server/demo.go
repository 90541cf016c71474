package main

import (
	"fmt"
	"time"

	"github.com/charter/charter/examples/platform/internal/auth"
)

const demo = `The reference page is at %[1]s/docs/

In another terminal:

  API=%[1]s/api/v1
  TOKEN=%[2]s
  call() { curl -sS -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' "$@"; echo; }

Register a push device. The second one breaks the contract:

  call $API/notifications/devices -d '{"token": "740f4707", "platform": "ios"}'
  call $API/notifications/devices -d '{"token": "740f4707", "platform": "web"}'

Write an item. The second write has a stale parent version:

  call -X PUT $API/metadata/items/view/sales -d '{"content": {"columns": ["total"]}}'
  call -X PUT $API/metadata/items/view/sales -d '{"content": {}, "parentVersion": "0"}'

Replay every change, and then follow new ones until you press Ctrl-C:

  call -N "$API/metadata/watch?since=0"

`

func printDemo(origin string, key *auth.Key) error {
	token, err := key.Issue(auth.Caller{User: "demo", Organisation: "demo", Expires: time.Now().Add(24 * time.Hour)})
	if err != nil {
		return err
	}
	_, err = fmt.Printf(demo, origin, token)
	return err
}
