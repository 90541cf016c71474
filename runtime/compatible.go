package runtime

// RunCharterGenIfThisIsUndefinedV2 is for generated code, which names it. Its
// number goes up whenever that code and the runtime must change together, so
// that a mismatch is a compile error that says what to do.
const RunCharterGenIfThisIsUndefinedV2 = true
