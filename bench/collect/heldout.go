package main

// Nobody may tune charter on the inputs of this file. They were chosen before any of them was timed.

const (
	vega      = "vega/vega-datasets/"
	cassettes = "halcy/Mastodon.py/tests/cassettes/*.yaml"

	googleMaps = "googlemaps/openapi-specification/dist/google-maps-platform-openapi3.json"
	intercom   = "intercom/Intercom-OpenAPI/descriptions/2.14/api.intercom.io.yaml"
	mollie     = "mollie/openapi/specs.yaml"
	pagerDuty  = "PagerDuty/api-schema/reference/REST/openapiv3.json"
	sumUp      = "sumup/sumup-openapi/openapi.json"

	// These start the place of a schema.
	inIntercom   = intercom + schemasPointer
	inLine       = "line/line-openapi/messaging-api.yml" + schemasPointer
	inManagement = adyen + "ManagementService-v3.json" + schemasPointer
	inMaps       = googleMaps + schemasPointer
	inMollie     = mollie + schemasPointer
	inPagerDuty  = pagerDuty + schemasPointer
	inPlaid      = "plaid/plaid-openapi/2020-09-14.yml" + schemasPointer
	inSumUp      = sumUp + schemasPointer
)

// heldOutDocuments has one file of each kind.
var heldOutDocuments = []document{
	{"Animation", simdjson + "marine_ik.json"},
	{"Borders", vega + "data/us-10m.json"},
	{"Components", "CycloneDX/bom-examples/SBOM/dropwizard-1.3.15/bom.json"},
	{"Countries", "mledoze/countries/countries.json"},
	{"Dashboard", "rfmoz/grafana-dashboards/prometheus/node-exporter-full.json"},
	{"Earthquakes", vega + "data/earthquakes.json"},
	{"Emoji", "github/gemoji/db/emoji.json"},
	{"Figures", "jakevdp/PythonDataScienceHandbook/notebooks/03.11-Working-with-Time-Series.ipynb"},
	{"Football", vega + "data/football.json"},
	{"Hierarchy", vega + "data/flare.json"},
	{"Lockfile", vega + "package-lock.json"},
	{"Media", "jshttp/mime-db/db.json"},
	{"Movies", vega + "data/movies.json"},
	{"Postman", "googlemaps/openapi-specification/dist/google-maps-platform-postman.json"},
	{"Timeline", simdjson + "twitter_timeline.json"},
	{"Traffic", "sitespeedio/pagexray/test/files/contentTypes/ferguson.har"},
}

// heldOutAPIs takes from the schemas of a contract that have examples, in the order of their names: every Nth from
// the first, then the one with the longest example, then the one with the most examples of those that contain a union.
// If ogen cannot generate that union, one that it can is added. A schema whose examples are all invalid is left out.
var heldOutAPIs = []api{
	// N is 40.
	{name: "plaid", openapi: "3.0.0", bodies: []body{
		{name: "balance", schema: inPlaid + "AccountsBalanceGetRequest"},
		{name: "enable", schema: inPlaid + "BetaPartnerCustomerV1EnableRequest"},
		{name: "statements", schema: inPlaid + "CreditBankStatementsUploadsGetResponse"},
		{name: "issue", schema: inPlaid + "IssuesGetResponse"},
		{name: "reverse", schema: inPlaid + "PaymentInitiationPaymentReverseResponse"},
		{name: "simulate", schema: inPlaid + "SandboxBankTransferSimulateResponse"},
		{name: "rules", schema: inPlaid + "TransactionsRulesListRequest"},
		{name: "recurring", schema: inPlaid + "TransferRecurringListResponse", spoil: [2]string{`"status":"active"`, `"status":"Active"`}},
		{name: "programs", schema: inPlaid + "WatchlistScreeningEntityProgramListResponse"},
		{name: "report", schema: inPlaid + "CraCheckReportBaseReportGetResponse"},
	}},
	// N is 10.
	{name: "intercom", openapi: "3.0.1", bodies: []body{
		{name: "collection", schema: inIntercom + "collection"},
		{name: "segments", schema: inIntercom + "contact_segments"},
		{name: "import", schema: inIntercom + "create_content_import_source_request"},
		{name: "attribute", schema: inIntercom + "create_ticket_type_attribute_request"},
		{name: "deleted", schema: inIntercom + "deleted_company_object"},
		{name: "articles", schema: inIntercom + "internal_article_list"},
		{name: "notes", schema: inIntercom + "note_list"},
		{name: "tag", schema: inIntercom + "tag", spoil: [2]string{`"type":"tag"`, `"type":7`}},
		{name: "type", schema: inIntercom + "ticket_type"},
		{name: "update", schema: inIntercom + "update_internal_article_request"},
		{name: "attributes", schema: inIntercom + "data_attribute_list"},
		{name: "conversation", schema: inIntercom + "conversation", tooHard: true},
		{name: "ticket", schema: inIntercom + "ticket"},
	}},
	// N is 5.
	{name: "mollie", openapi: "3.1.0", bodies: []body{
		{name: "account", schema: inMollie + "business-account-response"},
		{name: "draft", schema: inMollie + "draft-transfer-response"},
		{name: "invoice", schema: inMollie + "entity-invoice"},
		{name: "payout", schema: inMollie + "entity-payout-response"},
		{name: "terminal", schema: inMollie + "entity-terminal"},
		{name: "mandate", schema: inMollie + "mandate-response", spoil: [2]string{`"id":"mdt_`, `"id":"`}},
		{name: "route", schema: inMollie + "route-get-response"},
		{name: "transfer", schema: inMollie + "transfer-response"},
		{name: "report", schema: inMollie + "entity-balance-report"},
		{name: "subscription", schema: inMollie + "subscription-response"},
	}},
	// Mollie's union has its own contract, because its inferred schema needs 3.0.
	{name: "molliepay", openapi: "3.0.3", bodies: []body{
		{name: "payment", schema: inMollie + "payment-response", tooHard: true},
	}},
	// N is 6.
	{name: "pagerduty", openapi: "3.0.2", bodies: []body{
		{name: "analytics", schema: inPagerDuty + "AnalyticsModel"},
		{name: "shifts", schema: inPagerDuty + "CreateCustomShiftsRequest"},
		{name: "enrichments", schema: inPagerDuty + "EventEnrichments"},
		{name: "decision", schema: inPagerDuty + "RecommendedRuleDecision"},
		{name: "standards", schema: inPagerDuty + "StandardApplied"},
		{name: "audit", schema: inPagerDuty + "AuditRecordResponseSchema"},
	}},
	// N is 5.
	{name: "line", openapi: "3.0.0", bodies: []body{
		{name: "bot", schema: inLine + "BotInfoResponse"},
		{name: "subscription", schema: inLine + "GetMembershipSubscriptionResponse"},
		{name: "profile", schema: inLine + "GroupUserProfileResponse"},
		{name: "memberships", schema: inLine + "MembershipListResponse"},
		{name: "aliases", schema: inLine + "RichMenuAliasListResponse"},
		{name: "menu", schema: inLine + "RichMenuResponse"},
	}},
	// N is 3. Google indents its answers.
	{name: "maps", openapi: "3.0.3", layout: indented, bodies: []body{
		{name: "directions", schema: inMaps + "DirectionsResponse"},
		{name: "geocoding", schema: inMaps + "GeocodingResponse", spoil: [2]string{`"status": "OK"`, `"status": "FINE"`}},
		{name: "error", schema: inMaps + "NearestRoadsErrorResponse"},
		{name: "place", schema: inMaps + "PlacesFindPlaceFromTextResponse"},
		{name: "search", schema: inMaps + "PlacesTextSearchResponse"},
		{name: "zone", schema: inMaps + "TimeZoneResponse"},
	}},
	// N is 4.
	{name: "sumup", openapi: "3.0.1", bodies: []body{
		{name: "checkout", schema: inSumUp + "Checkout", tooHard: true},
		{name: "error", schema: inSumUp + "Error"},
		{name: "problem", schema: inSumUp + "Problem"},
		{name: "transaction", schema: inSumUp + "TransactionFull"},
		{name: "success", schema: inSumUp + "CheckoutSuccess", tooHard: true},
	}},
	// N is 16.
	{name: "management", openapi: "3.1.0", bodies: []body{
		{name: "origin", schema: inManagement + "AllowedOrigin"},
		{name: "create", schema: inManagement + "CreateMerchantRequest"},
		{name: "merchant", schema: inManagement + "Merchant"},
		{name: "order", schema: inManagement + "TerminalOrderRequest"},
		{name: "store", schema: inManagement + "UpdateStoreRequest"},
		{name: "credentials", schema: inManagement + "ListMerchantApiCredentialsResponse"},
		{name: "actions", schema: inManagement + "ScheduleTerminalActionsRequest"},
	}},
	// Every 20th folder of examples.
	{name: "context", openapi: "3.1.0", folder: "modelcontextprotocol/modelcontextprotocol/schema/2026-07-28", bodies: []body{
		{name: "audio", schema: "schema.json#/$defs/AudioContent", messages: "examples/AudioContent/*"},
		{name: "elicit", schema: "schema.json#/$defs/ElicitRequest", messages: "examples/ElicitRequest/*", tooHard: true},
		{name: "templates", schema: "schema.json#/$defs/ListResourceTemplatesResult", messages: "examples/ListResourceTemplatesResult/*"},
		{name: "changed", schema: "schema.json#/$defs/PromptListChangedNotification", messages: "examples/PromptListChangedNotification/*", tooHard: true},
		{name: "select", schema: "schema.json#/$defs/TitledSingleSelectEnumSchema", messages: "examples/TitledSingleSelectEnumSchema/*"},
	}},
	// The longest webhook of each of five code hosts.
	{name: "hooks", openapi: "3.0.3", folder: "go-playground/webhooks/testdata", bodies: []body{
		{name: "azure", messages: "azuredevops/git.pullrequest.updated.json"},
		{name: "bitbucket", messages: "bitbucket/repo-push.json"},
		{name: "stash", messages: "bitbucket-server/pr-reviewer-needs-work.json"},
		{name: "gitea", messages: "gitea/pull-request-review-event.json"},
		{name: "gitlab", messages: "gitlab/merge-request-event.json"},
	}},
	// The longest fixture of each of two clients.
	{name: "shopify", openapi: "3.0.3", folder: "bold-commerce/go-shopify/fixtures", bodies: []body{
		{name: "order", messages: "order_with_transaction.json"},
	}},
	{name: "zendesk", openapi: "3.0.3", folder: "nukosuke/go-zendesk/fixture", bodies: []body{
		{name: "fields", messages: "GET/ticket_fields.json"},
	}},
}

// heldOutRequests takes from a contract the middle one of the GET operations that have an example
// of a query parameter and of each required parameter. The forms send an SMS and a one-time code.
var heldOutRequests = []request{
	{"intercom-companies", intercom, "get", "/companies", bearer},
	{"maps-matrix", googleMaps, "get", "/maps/api/distancematrix/json", queryKey},
	{"mollie-chargeback", mollie, "get", "/v2/payments/{paymentId}/chargebacks/{chargebackId}", bearer},
	{"pagerduty-overrides", pagerDuty, "get", "/v3/schedules/{id}/overrides", token},
	{"sumup-payouts", sumUp, "get", "/v1.0/merchants/{merchant_code}/payouts", bearer},
	{"xero-overpayments", xero + "xero_accounting.yaml", "get", "/Overpayments", bearer},
	{"twilio-send", twilio + "twilio_api_v2010.json", "post", "/2010-04-01/Accounts/{AccountSid}/Messages.json", basic},
	{"twilio-verify", twilio + "twilio_verify_v2.json", "post", "/v2/Services/{ServiceSid}/Verifications", basic},
}

// heldOutRecordings are the three GET and two POST operations that have the most different queries or forms.
var heldOutRecordings = []recording{
	{"mastodon-statuses", cassettes, "get", "/api/v1/accounts/{id}/statuses"},
	{"mastodon-notifications", cassettes, "get", "/api/v1/notifications"},
	{"mastodon-tag", cassettes, "get", "/api/v1/timelines/tag/{hashtag}"},
	{"mastodon-post", cassettes, "post", "/api/v1/statuses"},
	{"mastodon-subscribe", cassettes, "post", "/api/v1/push/subscription"},
}

var heldOutRoutes = []routes{{"intercom-routes", intercom}, {"pagerduty-routes", pagerDuty}}
