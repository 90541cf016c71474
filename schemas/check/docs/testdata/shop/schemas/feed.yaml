$defs:
  Address: {type: string, format: email}
  Frame:
    oneOf:
      - {properties: {type: {const: ping}, at: {type: integer}}}
      - {required: [port], properties: {type: {const: notice}, port: {type: string}}}
      - {required: [crew], properties: {type: {const: notice}, crew: {type: string}}}
  Payment:
    properties:
      method: {enum: [card, cash]}
      payer:
        anyOf:
          - {required: [name], properties: {name: {type: string}}}
          - {required: [vat], properties: {vat: {type: string}, country: {type: string}}}
    required: [reference]
    patternProperties: {"^x-": {}}
    dependentSchemas:
      payer: {properties: {receipt: {type: boolean}}}
    if: {properties: {method: {const: card}}}
    then: {properties: {last4: {type: string}}}
    else: {properties: {change: {type: number}}}
