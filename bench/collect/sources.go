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

var documents = []struct{ name, file string }{
	{"Twitter", goData + "twitter_status.json.zst"},
	{"Catalog", goData + "citm_catalog.json.zst"},
	{"Canada", goData + "canada_geometry.json.zst"},
	{"Fhir", goData + "synthea_fhir.json.zst"},
	{"Source", goData + "golang_source.json.zst"},
	{"Escaped", goData + "string_escaped.json.zst"},
	{"Unicode", goData + "string_unicode.json.zst"},
	{"Builds", simdjson + "apache_builds.json"},
	{"Distances", simdjson + "google_maps_api_response.json"},
	{"Events", simdjson + "github_events.json"},
	{"Instruments", simdjson + "instruments.json"},
	{"Mesh", simdjson + "mesh.json"},
	{"Plugins", simdjson + "update-center.json"},
	{"Projects", simdjson + "gsoc-2018.json"},
	{"Windows", simdjson + "tree-pretty.json"},
}

// contracts are generated and compiled as they are.
var contracts = map[string]string{
	"1password":       "1Password/connect/docs/openapi/spec.yaml",
	"adyen-disputes":  adyen + "DisputeService-v30.json",
	"adyen-recurring": adyen + "RecurringService-v68.json",
	"keto":            "ory/keto/spec/api.json",
	"paypal-payouts":  paypal + "payments_payouts_batch_v1.json",
	"twilio-sync":     twilio + "twilio_sync_v1.json",
	"xero-projects":   xero + "xero-projects.yaml",
}

const routesFile = xero + "xero_accounting.yaml"

var apis = []api{
	{name: "github", openapi: "3.1.0", folder: "octokit/webhooks", bodies: []body{
		{name: "push", schema: webhookSchemas + "push/event.schema.json", messages: webhookExamples + "push/*"},
		{name: "pull", schema: webhookSchemas + "pull_request/labeled.schema.json", messages: webhookExamples + "pull_request/labeled*"},
		{name: "check", schema: webhookSchemas + "check_run/completed.schema.json", messages: webhookExamples + "check_run/completed*"},
		{name: "release", schema: webhookSchemas + "release/created.schema.json", messages: webhookExamples + "release/created*"},
	}},
	{name: "issues", openapi: "3.0.3", folder: "octokit/webhooks", bodies: []body{
		{name: "opened", schema: webhookSchemas + "issues/opened.schema.json", messages: webhookExamples + "issues/opened*", tooHard: true},
		{name: "comment", schema: webhookSchemas + "issue_comment/created.schema.json", messages: webhookExamples + "issue_comment/created*", tooHard: true},
	}},
	{name: "octokit", openapi: "3.0.3", folder: "octokit/fixtures/scenarios/api.github.com", bodies: []body{
		{name: "issues", messages: "paginate-issues/normalized-fixture.json#/*/response"},
		{name: "label", messages: "labels/normalized-fixture.json#/0/response/*"},
	}},
	{name: "checkout", openapi: "3.1.0", folder: adyen, bodies: []body{
		{name: "session", schema: "CheckoutService-v71.json" + schemasPointer + "CreateCheckoutSessionRequest", spoil: [2]string{`"currency":"`, `"currency":"X`}},
		{name: "payment", schema: "CheckoutService-v71.json" + schemasPointer + "PaymentResponse"},
		{name: "query", schema: "CheckoutService-v71.json" + schemasPointer + "PaymentMethodsRequest"},
		{name: "methods", schema: "CheckoutService-v71.json" + schemasPointer + "PaymentMethodsResponse"},
		{name: "update", schema: "CheckoutService-v71.json" + schemasPointer + "PaypalUpdateOrderResponse"},
		{name: "error", schema: "CheckoutService-v71.json" + schemasPointer + "ServiceError"},
	}},
	{name: "transfers", openapi: "3.1.0", folder: adyen, bodies: []body{
		{name: "request", schema: "TransferService-v4.json" + schemasPointer + "TransferInfo"},
	}},
	{name: "adyen", openapi: "3.1.0", folder: adyen, bodies: []body{
		{name: "webhook", schema: "BalancePlatformTransferNotification-v4.json" + schemasPointer + "TransferNotificationRequest"},
	}},
	{name: "legal", openapi: "3.1.0", folder: adyen, bodies: []body{
		{name: "entity", schema: "LegalEntityService-v4.json" + schemasPointer + "LegalEntityInfoRequiredType"},
	}},
	{name: "twilio", openapi: "3.0.1", folder: twilio, bodies: []body{
		{name: "message", schema: "twilio_api_v2010.json" + schemasPointer + "api.v2010.account.message", spoil: [2]string{`"sid":"SM`, `"sid":"sm`}},
		{name: "participant", schema: "twilio_api_v2010.json" + schemasPointer + "api.v2010.account.conference.participant"},
		{name: "verification", schema: "twilio_verify_v2.json" + schemasPointer + "verify.v2.service.verification"},
		{name: "conversation", schema: "twilio_conversations_v1.json" + schemasPointer + "conversations.v1.conversation"},
	}},
	{name: "xero", openapi: "3.0.0", folder: xero, bodies: []body{
		{name: "contacts", schema: "xero_accounting.yaml" + schemasPointer + "Contacts", tooHard: true},
		{name: "attachments", schema: "xero_accounting.yaml" + schemasPointer + "Attachments"},
		{name: "report", schema: "xero_accounting.yaml" + schemasPointer + "ReportWithRows"},
		{name: "items", schema: "xero_accounting.yaml" + schemasPointer + "Items"},
	}},
	{name: "paypal", openapi: "3.0.3", folder: paypal, bodies: []body{
		{name: "notification", schema: "invoicing_v2.json" + schemasPointer + "notification"},
	}},
	{name: "camara", openapi: "3.0.3", folder: "camaraproject/QualityOnDemand/code/API_definitions", bodies: []body{
		{name: "session", schema: "quality-on-demand.yaml" + schemasPointer + "SessionInfo", tooHard: true},
	}},
	{name: "mcp", openapi: "3.1.0", folder: "modelcontextprotocol/modelcontextprotocol/schema/2026-07-28", bodies: []body{
		{name: "tool", schema: "schema.json#/$defs/Tool", messages: "examples/Tool/*"},
		{name: "result", schema: "schema.json#/$defs/CallToolResult", messages: "examples/CallToolResult/*", tooHard: true},
	}},
	{name: "spotify", openapi: "3.0.3", folder: "zmb3/spotify/test_data", layout: asRecorded, bodies: []body{
		{name: "playlist", messages: "playlist_tracks.txt"},
		{name: "episodes", messages: "get_show_episodes.txt"},
		{name: "history", messages: "player_recently_played.txt"},
		{name: "artists", messages: "related_artists.txt"},
	}},
	{name: "stripe", openapi: "3.0.3", folder: "stripe/stripe-mock/embedded/openapi", layout: indented, bodies: []body{
		{name: "invoice", messages: "fixtures3.json#/resources/invoice"},
		{name: "customer", messages: "fixtures3.json#/resources/customer"},
	}},
	{name: "aws", openapi: "3.0.3", folder: "aws/aws-lambda-go/events/testdata", bodies: []body{
		{name: "storage", messages: "s3-[egilr]*event.json"},
		{name: "scaling", messages: "autoscaling-event-*.json"},
		{name: "gateway", messages: "apigw-v2-request-*.json"},
	}},
}
