package diff

import "github.com/charter/charter/schemas/report/rule"

// ruleSet has the rules for the changes to one kind of thing, where several kinds are compared by the same code.
type ruleSet struct {
	added, removed, retired, required, optional, styleChanged rule.ID
}

var (
	operationRules = &ruleSet{added: rule.OperationAdded, removed: rule.OperationRemoved}
	webhookRules   = &ruleSet{added: rule.WebhookAdded, removed: rule.WebhookRemoved}
	bodyRules      = &ruleSet{required: rule.BodyRequired, optional: rule.BodyOptional}
	encodingRules  = &ruleSet{styleChanged: rule.EncodingStyleChanged}
	parameterRules = &ruleSet{rule.ParameterAdded, rule.ParameterRemoved, rule.ParameterRetired, rule.ParameterRequired, rule.ParameterOptional, rule.ParameterStyleChanged}
	headerRules    = &ruleSet{rule.HeaderAdded, rule.HeaderRemoved, rule.HeaderRetired, rule.HeaderRequired, rule.HeaderOptional, rule.HeaderStyleChanged}
)
