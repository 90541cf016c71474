// Package runtime has what your code needs beside a package that charter has generated:
//
//   - The values in generated structs: [Optional], [Nullable], [UUID], [Date], [Version], [File] and [Event].
//   - Errors. A handler returns a [Code], which is sent as a [Problem]. A client
//     returns a [ResponseError] or a [ContractError].
//   - The options of the generated NewServer ([ServerOption]), of NewClient
//     ([ClientOption]) and of one call ([CallOption]).
//   - What a handler can ask of its context, such as [Principal] and [Accepted].
//   - The contract as data: [Catalog] and [Route].
//
// Package guard enforces a catalog in front of any http.Handler. Package impl is
// only for generated code.
package runtime
