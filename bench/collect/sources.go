package main

// repositories are the sources, on GitHub. Each belongs to its authors, under its own licence.
var repositories = []struct{ name, commit string }{
	{"1Password/connect", "bad1808c6d57277f9098ef93818b43c74bde539a"},
	{"Adyen/adyen-openapi", "aa014f0cbdb58ff5c44a2ff9d5fe734642210aff"},
	{"aws/aws-lambda-go", "815d21f4176907c97cc6a77465ece6a1d2bbbac4"},
	{"bold-commerce/go-shopify", "02fd1baf12477936ee1c3d6536614bc7fa1aea19"},
	{"camaraproject/QualityOnDemand", "e29b052a99f215eabd8558656baa2bbf402fe03e"},
	{"CycloneDX/bom-examples", "aaa24717f3101c27ff9006c1caa0fc848c2cb2fd"},
	{"github/gemoji", "5476a66d2794e0d1551b1f96e449afc72e9f7bec"},
	{"go-playground/webhooks", "02d182ac47693b5f7263de2ba7bd46607c80aed8"},
	{"googlemaps/openapi-specification", "ef437434d55ad2d988c0fc8c0b3d14fe2dcb7441"},
	{"halcy/Mastodon.py", "b9f2effbb5a9f07ebca3807466f4130e69b1614c"},
	{"intercom/Intercom-OpenAPI", "8889625a7b931d8649e18726e7f872ff073520fc"},
	{"jakevdp/PythonDataScienceHandbook", "d66231454ef753818dc9213c9b5942e067266966"},
	{"jshttp/mime-db", "c03ddfcab556ab61768dd77d9c52b8fbdb17b4dc"},
	{"line/line-openapi", "6e4c2a2a1b7b059ea3920456d4f88d03fd8ef0bb"},
	{"mledoze/countries", "5e9f370050f83ad2ba4cb885f75d66114badf72c"},
	{"modelcontextprotocol/modelcontextprotocol", "b0f60ba5409db7a6582440a7b473cc0398890f15"},
	{"mollie/openapi", "cfbba47b874b90ea54dc5e2643d163b8bc527902"},
	{"nukosuke/go-zendesk", "cfe7c2f3969555054ea51b90b2a60a219e309a43"},
	{"octokit/fixtures", "cb8bc9dafc55a3837be4434ff4ba7acf3d9cadde"},
	{"octokit/webhooks", "3a58428aa5c399cf5aa12c8663aea1fb1f515254"},
	{"ory/keto", "e026d8391913caa2dcd1bff92311ce9d1181d821"},
	{"PagerDuty/api-schema", "91a06fb3c64b0ab2b2bd6c485d12b327dfb55c18"},
	{"paypal/paypal-rest-api-specifications", "ec4d8f36a6ab0abcc3865e1072aaddc85ea14d5c"},
	{"plaid/plaid-openapi", "26f1a0588c12e765e99c815300d94eae0a3c7dc1"},
	{"rfmoz/grafana-dashboards", "4b1729d13b610d449b1055659b070d28c19a9699"},
	{"simdjson/simdjson-data", "4197c425e857f0ec38e89822fdd0bd9ea21f4daf"},
	{"sitespeedio/pagexray", "c9f22741d20bdb171b695de66fe2614d43fdb961"},
	{"stripe/stripe-mock", "a7c7c338db2bd998ceb8b75ee3b713a43bafa85d"},
	{"sumup/sumup-openapi", "d5acd92ca6879fb795a009ec66a6f8441bc8f59f"},
	{"twilio/twilio-oai", "d50069b44ea8cd23141385bdb6db48f16ff75bb5"},
	{"vega/vega-datasets", "cad85578e232704bb0453544742440038038c6a2"},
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
	heldOut    bool
	documents  []document
	apis       []api
	requests   []request
	recordings []recording
	routes     []routes
}

var sets = []sources{
	{documents: tunedDocuments, apis: tunedAPIs, routes: tunedRoutes},
	{heldOut: true, documents: heldOutDocuments, apis: heldOutAPIs, requests: heldOutRequests, recordings: heldOutRecordings, routes: heldOutRoutes},
}
