package main

// repositories are the sources, on GitHub. Each belongs to its authors, under its own licence.
var repositories = []struct{ name, commit string }{
	{"1Password/connect", "bad1808c6d57277f9098ef93818b43c74bde539a"},
	{"Adyen/adyen-openapi", "aa014f0cbdb58ff5c44a2ff9d5fe734642210aff"},
	{"aws/aws-lambda-go", "815d21f4176907c97cc6a77465ece6a1d2bbbac4"},
	{"camaraproject/QualityOnDemand", "e29b052a99f215eabd8558656baa2bbf402fe03e"},
	{"modelcontextprotocol/modelcontextprotocol", "b0f60ba5409db7a6582440a7b473cc0398890f15"},
	{"octokit/fixtures", "cb8bc9dafc55a3837be4434ff4ba7acf3d9cadde"},
	{"octokit/webhooks", "3a58428aa5c399cf5aa12c8663aea1fb1f515254"},
	{"ory/keto", "e026d8391913caa2dcd1bff92311ce9d1181d821"},
	{"paypal/paypal-rest-api-specifications", "ec4d8f36a6ab0abcc3865e1072aaddc85ea14d5c"},
	{"simdjson/simdjson-data", "4197c425e857f0ec38e89822fdd0bd9ea21f4daf"},
	{"stripe/stripe-mock", "a7c7c338db2bd998ceb8b75ee3b713a43bafa85d"},
	{"twilio/twilio-oai", "d50069b44ea8cd23141385bdb6db48f16ff75bb5"},
	{"XeroAPI/Xero-OpenAPI", "e952d0bda3628facbf7afc5990ad6a0e7e77bd1e"},
	{"zmb3/spotify", "46fd7045403029600874ee759228e5bec174fdf6"},
}

const (
	// goData is in Go's own source.
	goData   = "encoding/json/internal/jsontest/testdata/"
	simdjson = "simdjson/simdjson-data/jsonexamples/"
	adyen    = "Adyen/adyen-openapi/json/"
	paypal   = "paypal/paypal-rest-api-specifications/openapi/"
	twilio   = "twilio/twilio-oai/spec/json/"
	xero     = "XeroAPI/Xero-OpenAPI/"

	webhookSchemas  = "payload-schemas/api.github.com/"
	webhookExamples = "payload-examples/api.github.com/"
)

// contracts are generated and compiled as they are. They are all held out.
var contracts = map[string]string{
	"1password":       "1Password/connect/docs/openapi/spec.yaml",
	"adyen-disputes":  adyen + "DisputeService-v30.json",
	"adyen-recurring": adyen + "RecurringService-v68.json",
	"keto":            "ory/keto/spec/api.json",
	"paypal-payouts":  paypal + "payments_payouts_batch_v1.json",
	"twilio-sync":     twilio + "twilio_sync_v1.json",
	"xero-projects":   xero + "xero-projects.yaml",
}

// sources are the inputs of one set. When charter is tuned on a held-out input, move it to the tuned set.
type sources struct {
	heldOut   bool
	documents []document
	apis      []api
	routes    []routes
}

var sets = []sources{
	{documents: tunedDocuments, apis: tunedAPIs, routes: tunedRoutes},
}
