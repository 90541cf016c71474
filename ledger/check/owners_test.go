package check_test

import (
	"path/filepath"
	"testing"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/check"
)

func TestAnOwnerThatIsRelativeToItsProjectGetsTheRightFolder(t *testing.T) {
	s := newShop(t).start(t, files{
		"common/charter.yaml":   "sources: [codes.yaml]\n",
		"common/codes.yaml":     "openapi: 3.1.0\ninfo: {title: Common, version: '1'}\nx-charter-errors: {CARD_DECLINED: {status: 402, owners: [../orders, cards]}}\n",
		"common/cards/cards.go": "package cards\n",
	})
	s.root = filepath.Join(s.root, "common")
	_, err := workspace.Generate(s.open())
	must(t, err)
	s.says(s.check(check.Options{}), "relative to the module: write orders.", "relative to the module: write common/cards.")
}
