# Model-labelled. A pair breaks as its kind says, unless `breaks` lists the roles.
- {name: type-changed, kind: both, old: {type: string}, new: {type: integer, minimum: 1}}
- {name: integer-to-number, kind: widening, old: {type: integer}, new: {type: number}}
- {name: integer-respelled, old: {type: integer}, new: {type: number, multipleOf: 1}}
- {name: multiple-coarser, kind: narrowing, old: {type: number, multipleOf: 0.1}, new: {type: number, multipleOf: 0.3}}
- {name: bound-respelled, old: {type: number, maximum: 10}, new: {type: number, maximum: 1.0e1}}
- {name: bound-made-exclusive, kind: narrowing, old: {type: number, minimum: 0}, new: {type: number, exclusiveMinimum: 0}}
- {name: range-to-enum, old: {type: integer, minimum: 1, maximum: 3}, new: {enum: [3, 2, 1]}}
- {name: boolean-to-enum, old: {type: boolean}, new: {enum: [true, false]}}
- {name: idle-bound, old: {type: string}, new: {type: string, minimum: 3, minLength: 0}}
- {name: int32-to-int64, kind: widening, old: {type: integer, format: int32}, new: {type: integer, format: int64}}
- {name: const-null-added, kind: narrowing, old: {type: [string, 'null']}, new: {type: [string, 'null'], const: null}}
- {name: enum-swapped, kind: both, old: {enum: [a, b]}, new: {enum: [a, c]}}
- {name: enum-to-pattern, old: {type: string, enum: [ab, ac]}, new: {type: string, pattern: '^a[bc]$'}}
- {name: enum-of-objects, kind: widening, old: {enum: [{a: 1}]}, new: {type: object, required: [a], properties: {a: {const: 1}}}}
- {name: pattern-respelled, old: {type: string, pattern: '^\d{2,}$'}, new: {type: string, pattern: '^[0-9][0-9]+$'}}
- {name: pattern-widened, kind: widening, old: {type: string, pattern: '^[a-z]+$'}, new: {type: string, pattern: '^\w+$'}}
- {name: pattern-to-length, old: {type: string, pattern: '^[a-z]{1,64}$'}, new: {type: string, pattern: '^[a-z]+$', maxLength: 64}}
- {name: pattern-moved, kind: both, old: {type: string, pattern: '^a'}, new: {type: string, pattern: 'a$'}}
- {name: look-ahead-added, kind: narrowing, old: {type: string}, new: {type: string, pattern: '^(?=.*\d).{8,}$'}}
- {name: look-behind-respelled, kind: undecided, old: {type: string, pattern: '(?<=\d)x'}, new: {type: string, pattern: '(?<=[0-9])x'}}
- {name: look-ahead-added, kind: narrowing, old: {type: string, pattern: '^[a-z]{2,3}$'}, new: {type: string, pattern: '^(?!(?:key|[)|])$)[a-z]{2,3}$'}}
- {name: look-ahead-removed, kind: widening, old: {type: string, pattern: '^(?=.*\d)(?=.*[A-Z]).{8,}$'}, new: {type: string, pattern: '^(?=.*\d).{8,}$'}}
- {name: look-ahead-respelled, old: {type: string, pattern: '^(?=.*\d).{8,}$'}, new: {type: string, pattern: '^(?=.*[0-9]).{8,}$'}}
- {name: format-added, kind: narrowing, old: {type: string}, new: {type: string, format: email}}
- {name: format-swapped, kind: both, old: {type: string, format: date}, new: {type: string, format: date-time}}
- {name: format-widened, kind: widening, old: {type: string, format: uri}, new: {type: string, format: uri-reference}}
- {name: format-unknown, old: {type: string}, new: {type: string, format: password}}
- {name: length-implied-by-format, old: {type: string, format: uuid}, new: {type: string, format: uuid, minLength: 36, maxLength: 36}}
- {name: long-email-refused, kind: narrowing, old: {type: string, format: email}, new: {type: string, format: email, maxLength: 100}}
- {name: long-uri-refused, kind: narrowing, old: {type: string, format: uri}, new: {type: string, format: uri, maxLength: 2048}}
- {name: long-hostname-refused, kind: narrowing, old: {type: string, format: hostname}, new: {type: string, format: hostname, maxLength: 100}}
- {name: version-marked, kind: both, old: {type: integer}, new: {type: integer, x-charter-version: true}}
- {name: version-respelled, old: {type: integer, x-charter-version: true}, new: {type: string, x-charter-version: true, minimum: 0}}
- {name: version-bounded, kind: narrowing, old: {type: integer, x-charter-version: true}, new: {type: integer, x-charter-version: true, minimum: 1}}
- {name: tuple-longer, kind: narrowing, old: {type: array, prefixItems: [{type: string}]}, new: {type: array, prefixItems: [{type: string}, {type: integer}]}}
- {name: tuple-closed-respelled, old: {type: array, prefixItems: [{type: string}], items: false}, new: {type: array, prefixItems: [{type: string}], maxItems: 1}}
- {name: contains-added, kind: narrowing, old: {type: array}, new: {type: array, contains: {const: 1}}}
- {name: contains-more, kind: narrowing, old: {type: array, contains: {const: 1}, minContains: 2}, new: {type: array, contains: {const: 1}, minContains: 3}}
- {name: max-contains-added, kind: narrowing, old: {type: array, contains: {type: integer}}, new: {type: array, contains: {type: integer}, maxContains: 2}}
- {name: unique-implied, old: {type: array, maxItems: 1}, new: {type: array, maxItems: 1, uniqueItems: true}}
- {name: property-names-added, kind: narrowing, old: {type: object}, new: {type: object, propertyNames: {maxLength: 5}}}
- {name: pattern-property-added, kind: narrowing, old: {type: object}, new: {type: object, patternProperties: {'^x-': {type: string}}}}
- {name: max-properties-implied, old: {type: object, properties: {a: {}}, additionalProperties: false}, new: {type: object, properties: {a: {}}, additionalProperties: false, maxProperties: 1}}
- {name: openness-spelled-out, old: {type: object, properties: {a: {}}}, new: {type: object, properties: {a: {}}, additionalProperties: true}}
- {name: object-opened, kind: widening, old: {type: object, properties: {a: {}}, additionalProperties: false}, new: {type: object, properties: {a: {}}}}
- name: unevaluated-added
  kind: narrowing
  old: {allOf: [{type: object, properties: {a: {type: string}}}]}
  new: {allOf: [{type: object, properties: {a: {type: string}}}], unevaluatedProperties: false}
- name: unevaluated-over-branches
  kind: widening
  old: {type: object, anyOf: [{required: [a], properties: {a: {maximum: 1}}}, {required: [b], properties: {b: {}}}], unevaluatedProperties: false}
  new: {type: object, anyOf: [{required: [a], properties: {a: {maximum: 2}}}, {required: [b], properties: {b: {}}}], unevaluatedProperties: false}
- {name: optional-added, kind: widening, breaks: [], old: {type: object, properties: {a: {}}}, new: {type: object, properties: {a: {}, b: {type: string}}}}
- {name: free-form-key-declared, kind: narrowing, old: {type: object}, new: {type: object, properties: {b: {type: string}}}}
- name: offered-key-declared
  kind: narrowing
  old: {type: object, properties: {a: {}}, additionalProperties: true}
  new: {type: object, properties: {a: {}, b: {type: string}}, additionalProperties: true}
- name: patterned-key-declared
  kind: narrowing
  old: {type: object, properties: {a: {}}, patternProperties: {^x-: {}}}
  new: {type: object, properties: {a: {}, x-b: {type: string}}, patternProperties: {^x-: {}}}
- name: unevaluated-key-declared
  kind: narrowing
  old: {type: object, properties: {a: {}}, unevaluatedProperties: true}
  new: {type: object, properties: {a: {}, b: {type: string}}, unevaluatedProperties: true}
- {name: free-form-key-named, kind: widening, breaks: [], old: {type: object}, new: {type: object, properties: {b: {}}}}
- name: optional-added-to-closed
  kind: widening
  old: {type: object, properties: {a: {}}, additionalProperties: false}
  new: {type: object, properties: {a: {}, b: {type: string}}, additionalProperties: false}
- name: optional-added-to-overlapping-branch
  kind: widening
  breaks: []
  old: {oneOf: [{type: object, required: [a], properties: {a: {}}}, {type: object, required: [b]}]}
  new: {oneOf: [{type: object, required: [a], properties: {a: {}, c: {type: string}}}, {type: object, required: [b]}]}
- {name: required-added, kind: narrowing, old: {type: object, properties: {a: {}}}, new: {type: object, required: [b], properties: {a: {}, b: {type: string}}}}
- {name: required-name-typed, kind: narrowing, old: {type: object, required: [b]}, new: {type: object, required: [b], properties: {b: {type: string}}}}
- {name: property-removed, kind: widening, breaks: [request, response], old: {type: object, properties: {a: {}, b: {type: string}}}, new: {type: object, properties: {a: {}}}}
- name: property-removed-from-closed
  kind: narrowing
  breaks: [request, response]
  old: {type: object, properties: {a: {}, b: {type: string}}, additionalProperties: false}
  new: {type: object, properties: {a: {}}, additionalProperties: false}
- {name: property-retired, kind: narrowing, breaks: [request, response], old: {type: object, properties: {b: {type: string}}}, new: {type: object, properties: {b: {x-charter-retired: Use a.}}}}
- name: deprecated-property-retired-that-another-needs
  kind: narrowing
  breaks: [request, response]
  old: {type: object, properties: {b: {type: string, deprecated: true}}, dependentRequired: {a: [b]}}
  new: {type: object, properties: {b: {x-charter-retired: Use a.}}, dependentRequired: {a: [b]}}
- {name: deprecated-property-retired, kind: narrowing, breaks: [response], old: {type: object, properties: {b: {type: string, deprecated: true}}}, new: {type: object, properties: {b: {x-charter-retired: Use a.}}}}
- {name: planned-property-removed, breaks: [], old: {type: object, properties: {a: {}, b: {type: string, x-charter-planned: true}}}, new: {type: object, properties: {a: {}}}}
- name: property-moved-into-branches
  old: {type: object, properties: {id: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}
  new: {type: object, anyOf: [{required: [a], properties: {id: {type: string}}}, {required: [b], properties: {id: {type: string}}}]}
- name: then-narrows-a-declared-key
  kind: narrowing
  old: {type: object, properties: {a: {type: string}}, if: {required: [b]}, then: {required: [a]}}
  new: {type: object, properties: {a: {type: string}}, if: {required: [b]}, then: {required: [a], properties: {a: {maxLength: 2}}}}
- {name: conditional-added, kind: narrowing, old: {type: object}, new: {type: object, if: {required: [a], properties: {a: {const: 1}}}, then: {required: [b]}}}
- {name: condition-widened, kind: narrowing, old: {type: object, if: {properties: {a: {const: 1}}}, then: {required: [b]}}, new: {type: object, if: {properties: {a: {enum: [1, 2]}}}, then: {required: [b]}}}
- {name: dependency-respelled, old: {type: object, dependentRequired: {a: [b]}}, new: {type: object, if: {required: [a]}, then: {required: [b]}}}
- {name: not-widened, kind: narrowing, old: {type: string, not: {enum: [a]}}, new: {type: string, not: {enum: [a, b]}}}
- {name: branch-added, kind: widening, old: {oneOf: [{type: string}, {type: integer}]}, new: {oneOf: [{type: string}, {type: integer}, {type: boolean}]}}
- {name: branch-removed, kind: narrowing, old: {anyOf: [{type: string}, {type: integer}]}, new: {type: string}}
- {name: branch-overlaps, kind: both, old: {oneOf: [{type: string}, {type: integer}]}, new: {oneOf: [{type: string}, {type: integer}, {type: number}]}}
- {name: branch-covered, old: {anyOf: [{type: integer}, {type: integer, minimum: 1}]}, new: {anyOf: [{type: integer}, {type: integer, minimum: 5}]}}
- {name: disjoint-union-respelled, old: {oneOf: [{type: string}, {type: integer}]}, new: {anyOf: [{type: integer}, {type: string}]}}
- {name: union-made-exclusive, kind: narrowing, old: {type: object, anyOf: [{required: [a]}, {required: [b]}]}, new: {type: object, oneOf: [{required: [a]}, {required: [b]}]}}
- {name: range-split, old: {type: integer, minimum: 0}, new: {anyOf: [{type: integer, minimum: 0, maximum: 5}, {type: integer, minimum: 6}]}}
- name: made-nullable-and-extended
  kind: widening
  old: {type: object, properties: {a: {type: string}}}
  new: {anyOf: [{type: object, properties: {a: {type: string}, b: {type: string}}}, {type: 'null'}]}
- name: discriminator-on-disjoint-branches
  old: {oneOf: [{type: object, required: [k], properties: {k: {const: a}}}, {type: object, required: [k], properties: {k: {const: b}}}]}
  new: {oneOf: [{type: object, required: [k], properties: {k: {const: a}}}, {type: object, required: [k], properties: {k: {const: b}}}], discriminator: {propertyName: k}}
- name: recursion-unrolled
  old: {$id: 'urn:list', type: object, properties: {next: {$ref: 'urn:list'}, n: {type: integer}}}
  new: {$id: 'urn:list', type: object, properties: {next: {type: object, properties: {next: {$ref: 'urn:list'}, n: {type: integer}}}, n: {type: integer}}}
- name: recursion-narrowed
  kind: narrowing
  old: {$id: 'urn:tree', oneOf: [{type: string}, {type: array, items: {$ref: 'urn:tree'}}]}
  new: {$id: 'urn:tree', oneOf: [{type: array, items: {$ref: 'urn:tree'}}, {type: string, maxLength: 3}]}
- name: recursion-hidden-by-a-free-branch
  old: {anyOf: [{$id: 'urn:filter', type: object, properties: {and: {$ref: 'urn:filter'}, or: {$ref: 'urn:filter'}, n: {maximum: 1}}}, {type: object}]}
  new: {anyOf: [{$id: 'urn:filter', type: object, properties: {and: {$ref: 'urn:filter'}, or: {$ref: 'urn:filter'}, n: {maximum: 2}}}, {type: object}]}
- name: unevaluated-over-patterns
  kind: widening
  old: {type: object, anyOf: [{required: [a], properties: {a: {maximum: 1}}}, {patternProperties: {'^x-': {}}}], unevaluatedProperties: false}
  new: {type: object, anyOf: [{required: [a], properties: {a: {maximum: 2}}}, {patternProperties: {'^x-': {}}}], unevaluatedProperties: false}
- name: byte-as-in-3.1
  old: {type: object, properties: {f: {type: string, format: byte}}}
  new: {type: object, properties: {f: {type: string, contentEncoding: base64}}}
  breaks: []
- name: lists-reordered-and-respelled
  old:
    anyOf:
      - {type: array, items: {type: object, required: [a], properties: {a: {type: [string, 'null']}}}}
      - {type: array, items: {type: object, required: [b], properties: {b: {type: [integer, 'null']}}}}
  new:
    anyOf:
      - {type: array, items: {type: object, required: [b], properties: {b: {anyOf: [{type: integer}, {type: 'null'}]}}}}
      - {type: array, items: {type: object, required: [a], properties: {a: {anyOf: [{type: string}, {type: 'null'}]}}}}
