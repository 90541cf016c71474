package main

var tunedDocuments = []document{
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
	{"Notebook", "jakevdp/PythonDataScienceHandbook/notebooks/05.07-Support-Vector-Machines.ipynb"},
}

var tunedRoutes = []routes{{"xero-routes", xero + "xero_accounting.yaml"}}

var tunedAPIs = []api{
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
